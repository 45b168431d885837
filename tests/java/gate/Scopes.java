import static other.Base.LIMIT;

import java.io.IOException;
import java.io.StringReader;

class Scopes {
    static int shared;
    int own;

    static void inStatic() {
        //? shared !own LIMIT
    }

    void patterns(Object value) {
        if (!(value instanceof String text)) {
            //? !text
            return;
        }
        //? text text.length()
        if (value instanceof Integer count || own > 0) {
            //? !count
        }
        if (own > 0 && value instanceof Long big) {
            //? big
        } else {
            //? !big
        }
        //? !big
    }

    void resources() {
        try (StringReader reader = new StringReader("")) {
            int first = reader.read();
            //? first !reader
        } catch (IOException | RuntimeException e) {
            //? !first ^e e.getMessage()
        }
    }

    void localTypes(int n) {
        record Point(int x) {
            void show() {
                //? x shared !n !own
            }
        }
        class Inner {
            void show() {
                //? n own
            }

            static void showStatic() {
                //? shared !n !own
            }
        }
    }

    static class Nested extends other.Base {
        void show() {
            //? shared inherited !own !hidden !packaged !helper.getName() !helper.getClass()
        }

        void use() {
            if (helper != null) {
                //? !helper.getName() !helper.getClass()
            }
        }
    }

    interface Defaults {
        int SIZE = 1;

        default void show() {
            //? SIZE shared !own
        }
    }

    record Range(int low, int high) {
        Range {
            //? low !low() !this
        }

        int width() {
            //? low low() this
            return high - low;
        }
    }

    enum Colour {
        RED {
            final Runnable task = () -> {
                //? !count
            };

            void show() {
                //? count unshared
            }
        };

        static int count;
        private static int unshared;

        Colour() {
            //? !count !RED shared
        }

        void show() {
            //? count RED
        }
    }
}
