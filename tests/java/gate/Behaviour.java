import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

class Behaviour {
    @interface Entity {
    }

    @Entity
    static class Order {
        long id;
        List<String> parts;

        long getId() {
            return id;
        }

        List<String> getParts() {
            return parts;
        }
    }

    static class Job {
        private final File folder = new File(".");
        private Job parent;
        private String name;
        private Integer attempts;
        private int serial;

        String getName() {
            //? name !getName() !getParent()
            return name;
        }

        Job getParent() {
            return parent;
        }

        File getFolder() {
            return folder;
        }

        int getAttempts() {
            return attempts;
        }

        int getSerial() {
            return serial++;
        }

        synchronized String getLocked() {
            return name;
        }

        String getChecked() throws IOException {
            return name;
        }
    }

    static class Plain {
        String label;

        String getLabel() {
            return label;
        }
    }

    static class Counting extends Plain {
        int reads;

        String getLabel() {
            reads++;
            return label;
        }
    }

    static class Lazy {
        List<String> cached;

        List<String> contents() {
            if (cached == null) {
                cached = List.of(System.getProperty("contents"));
            }
            return cached;
        }

        public String toString() {
            return "Lazy" + contents();
        }
    }

    static class Locking {
        public synchronized String toString() {
            return "";
        }
    }

    static class Fragile {
        String name;

        public String toString() {
            return name.trim();
        }
    }

    static class Money {
        long cents;

        static String format(Money amount) {
            //? !amount
            return "" + amount.cents;
        }

        public String toString() {
            //? cents !this
            return format(this);
        }
    }

    record Parent(List<Child> children) {
    }

    record Child(Parent parent) {
    }

    private final AtomicInteger done = new AtomicInteger();
    private final List<String> seen = new ArrayList<>();
    private Job current;

    void types(byte[] raw, InputStream in, Iterator<String> cursor, Order order, List<Order> orders, List<String> tags) {
        //? !raw !in !cursor !order !orders tags !seen seen.size() done done.get() !done.incrementAndGet()
    }

    void printing(Lazy lazy, Locking locking, Fragile fragile, Parent parent, Money money, StringBuffer shared) {
        //? !lazy !locking !fragile !parent money !shared
    }

    void getters(Job job, Plain plain, Order order) {
        //? job !job.getName()
        if (job == null) {
            //? !job.getName()
            return;
        }
        //? job.getName() job.getParent() !job.getParent().getName() job.getFolder().getName() job.getClass().getName()
        //? !job.getAttempts() !job.getSerial() !job.getLocked() !job.getChecked() Thread.currentThread().getName()
        Objects.requireNonNull(plain);
        Objects.requireNonNull(order);
        var parts = order.getParts();
        //? !plain.getLabel() order.getId() !order.getParts() !parts
        while (done.get() > 0) {
            //? !job.getName()
            done.set(0);
            job = job.getParent();
        }
        if (current != null) {
            //? !current.getName()
            current = job;
        }
    }

    static class Holder {
        static final int LIMIT = 3;
        static final long STARTED = System.nanoTime();
        private final File checked;
        private final File unchecked;

        Holder(File checked, File unchecked) {
            Objects.requireNonNull(checked);
            prepare();

            this.checked = checked;
            this.unchecked = unchecked;
        }

        void prepare() {
            //? !checked.getName() !this
        }

        void show() {
            //? checked.getName() !unchecked.getName() checked.toString() !unchecked.toString()
        }
    }

    void members(Map<String, Job> jobs, Plain plain) {
        //? Holder.LIMIT !Holder.STARTED Holder.class.getName() System.nanoTime() !System.gc() !plain.label
        for (Map.Entry<String, Job> entry : jobs.entrySet()) {
            //? entry.getKey() entry.getValue() !entry.getValue().getName()
        }
        if (Objects.nonNull(plain)) {
            //? plain.label !plain.label.length()
        }
    }

    void aboutToBeUsed(Job job, Job other, int[] sizes) {
        //? job.getName() other.getName() !sizes.length
        job.getParent().equals(other.getName());
    }

    void failures(Job job, Job other) {
        try {
            job.getChecked();
            other.getChecked();
        } catch (IOException e) {
            //? job.getName() !other.getName() e.getMessage() e.toString() ^e.getCause() !e.getCause().getMessage()
        } catch (RuntimeException e) {
            //? !job.getName()
        }
    }

    void stored(int[] sizes, InputStream in) {
        try {
            sizes[0] = in.read();
        } catch (IOException e) {
            //? !sizes.length
        }
    }

    void inferred(List<Order> orders, Map<String, byte[]> files, InputStream in, CompletableFuture<String> reply)
            throws IOException {
        var raw = in.readAllBytes();
        var first = orders.get(0);
        var unknown = Objects.requireNonNull(first);
        var total = orders.size();
        var address = java.util.Objects.toString(in);
        var stream = new File(".").toURI().toURL().openStream();
        var location = new File(".").toURI();
        //? address !stream location
        java.util.function.BiConsumer<String, Order> saver = (label, order) -> {
            //? label !order
        };
        //? !raw !first !unknown total
        orders.stream().filter(Objects::nonNull).forEach(order -> {
            //? !order
        });
        files.forEach((key, value) -> {
            //? key !value
        });
        reply.whenComplete((text, failure) -> {
            //? ^failure
        });
    }

    <Job> void typeVariable(Job job) {
        if (job != null) {
            //? !job.getName()
        }
    }
}
