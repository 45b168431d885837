// Needs Java 21.
class Patterns {
    sealed interface Shape permits Kind {
    }

    enum Kind implements Shape {
        ROUND
    }

    record Login(String user, String password) {
    }

    String label;

    void records(Object value) {
        if (value instanceof Login(String who, var what)) {
            //? who !what
        }
    }

    int guards(Object value, Object other) {
        switch (value) {
            case String text when other instanceof Integer label -> {
                //? text label text.length()
                return label;
            }
            case null, default -> {
                //? !text
                return 0;
            }
        }
        //? nothing
    }

    int exhaustive(Shape shape) {
        switch (shape) {
            case Kind.ROUND -> {
                return 1;
            }
        }
        //? nothing
    }
}
