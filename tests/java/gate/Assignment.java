import java.util.function.IntSupplier;

class Assignment {
    final int port;
    final String host;
    int later = 1;
    final Runnable hook = () -> {
        //? later !port !hook !last
    };
    int last = 2;

    Assignment(int number) {
        //? number !port !host
        {
            int port = 0;
            port = 1;
        }
        //? !port
        Runnable early = () -> {
            //? !port
        };
        this.port = number;
        //? port !host
        host = "h";
        //? host
    }

    Assignment() {
        this(1);
        //? port host
    }

    void branches(boolean flag, String text) {
        int a;
        int b;
        int c;
        if (flag && (a = 1) > 0) {
            //? a !b
            b = 1;
        } else {
            //? !a
            b = 2;
        }
        //? !a b
        try {
            c = Integer.parseInt(text);
            //? c
        } catch (NumberFormatException e) {
            //? !c ^e
            c = 0;
        } finally {
            //? !c
        }
        //? c
    }

    void loops(int n) {
        int a;
        int b;
        while (n > 0) {
            a = n--;
        }
        while (true) {
            b = 1;
            break;
        }
        //? !a b
        int c;
        assert (c = 1) > 0;
        //? !c
    }

    void groups(int n) {
        switch (n) {
            case 1:
                int last = 5;
                //? last
            case 2:
                //? !last
                last = 6;
                //? last
        }
    }

    void captures(int changed, int kept) {
        int once;
        int twice = 0;
        int blank;
        once = 1;
        twice++;
        IntSupplier supplier = () -> {
            //? kept once !twice !changed !blank !supplier
            return once;
        };
        new Object() {
            void run() {
                {
                    int blank = 1;
                }
                //? kept !blank !twice
            }
        };
        changed = 2;
        for (int i = 0; i < 2; i++) {
            for (int each : new int[] {1}) {
                Runnable task = () -> {
                    //? each !i
                };
            }
        }
    }
}
