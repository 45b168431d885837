package other;

public class Base {
    public static final int LIMIT = 3;
    protected int inherited;
    protected final Helper helper = new Helper();
    int packaged;
    private int hidden;
}

class Helper {
    private String name;

    public String getName() {
        return name;
    }
}
