import java.io.IOException;
import java.util.List;

class Reachability {
    static final boolean FOREVER = true;
    static final boolean ALSO = FOREVER && 1 < 2;
    volatile boolean running;

    void jumps(List<String> names, int n) throws IOException {
        for (String name : names) {
            if (n == 1) {
                continue;
                //? nothing
            } else if (n == 2) {
                break;
                //? nothing
            }
            //? name
        }
        if (n > 0) {
            throw new IOException();
        } else {
            return;
        }
        //? nothing
    }

    void constantIf(int n) {
        if (FOREVER) {
            return;
        }
        //? n
    }

    void endless() {
        while (ALSO) {
        }
        //? nothing
    }

    void endlessByLocal() {
        final boolean go = true;
        do {
        } while (go);
        //? nothing
    }

    void endlessByArithmetic() {
        for (; (Integer.MAX_VALUE > 0);) {
        }
        //? nothing
    }

    void ending(int n) {
        while (running) {
        }
        //? n
    }

    void innerBreak(int n) {
        while (true) {
            switch (n) {
                case 1:
                    break;
            }
        }
        //? nothing
    }

    void labelledBreak(int n) {
        outer:
        for (;;) {
            while (true) {
                break outer;
            }
            //? nothing
        }
        //? n
    }

    void swallowedBreak() {
        while (true) {
            try {
                break;
            } finally {
                return;
            }
        }
        //? nothing
    }

    void continued(int n) {
        do {
            if (n > 0) {
                continue;
            }
            return;
        } while (n > 1);
        //? n
    }

    int everyBranchOfTry(String text) {
        try {
            synchronized (this) {
                return Integer.parseInt(text);
            }
            //? nothing
        } catch (NumberFormatException e) {
            return 0;
        } finally {
            //? text !e
        }
        //? nothing
    }

    int switches(int n) {
        switch (n) {
            case 0:
                //? nothing
            case 1:
                //? n
                return 1;
            default:
                return 2;
        }
        //? nothing
    }

    void switchWithoutDefault(Thread.State state) {
        switch (state) {
            case NEW -> throw new IllegalStateException();
            case BLOCKED -> {
                return;
            }
        }
        //? state
    }

    int nestedSwitchValues(int a, int b) {
        return switch (a) {
            case 0 -> switch (b) {
                case 0 -> Math.abs(a);
                default -> {
                    //? a b
                    yield 2;
                    //? nothing
                }
            };
            default -> throw new IllegalStateException();
        };
    }

    Reachability() {
        //? nothing
        this(1);
    }

    Reachability(int n) {
        //? n
    }
}
