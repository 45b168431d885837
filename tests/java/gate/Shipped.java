import java.io.Serializable;

class Shipped {
    static int shared;
    int own;

    void send(Thread worker, String name) {
        //? worker own
        Runnable task = (Runnable & Serializable) () -> {
            //? name shared !worker !own !this
        };
    }
}
