import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

class Presence {
    @interface ExceptionHandler {
    }

    enum Mode { FAST }

    static class Job {
        private String name;
        private Job parent;

        String getName() {
            return (name);
        }

        Job getParent() {
            return parent;
        }

        void run(Object with) throws IOException {
        }
    }

    static class Worker extends Thread {
        public void run() {
            //? getName()
        }
    }

    private Job fixed;
    private Job renewed;
    private Job cleared;
    private volatile Job swapped;
    Job shared;

    Presence(Job job) {
        fixed = job;
        if (fixed != null) {
            this.fixed = null;
            //? !fixed.getName()
        }
    }

    void reset(Presence other) {
        renewed = new Job();
        other.cleared = null;
    }

    void fields() {
        //? !fixed.getName() !renewed.getName()
        if (fixed != null && renewed != null && cleared != null && swapped != null && shared != null) {
            //? fixed.getName() renewed.getName() !cleared.getName() !swapped.getName() !shared.getName()
        }
    }

    void fieldUsedNext() throws IOException {
        //? cleared.getName()
        cleared.run(null);
    }

    String chainUsedNext(Job job, Job other, Job third) {
        //? job.getParent().getName() other.getName() !other.getParent().getName() !third.getName()
        List<String> names = new ArrayList<>();
        return "of " + job.getParent().getName() + other.hashCode() + third.getName();
    }

    void effectComesFirst(Job job, Job other, int n) throws IOException {
        //? !other.getName()
        int share = 1 / n + other.hashCode();
        //? !job.getName()
        boolean both = n > 0 && job.getName() != null;
        //? !job.getName()
        job.run(System.getenv());
    }

    void hidden(Job job) {
        //? !cleared.getName()
        Job cleared = new Job();
        cleared.getName();
    }

    void tried(Job a, Job b, Job c) throws IOException {
        //? a.getName()
        try {
            a.run(null);
        } catch (IOException e) {
            return;
        }
        //? !b.getName()
        try {
            b.run(null);
        } catch (RuntimeException e) {
            return;
        }
        //? !c.getName()
        try {
            c.run(null);
        } finally {
            System.gc();
        }
    }

    private static Job made(boolean twice) {
        Job job = new Job();
        return twice ? job : new Job();
    }

    private static Job found(boolean any) {
        return any ? new Job() : null;
    }

    Job overridable() {
        return new Job();
    }

    private Job endless() {
        return endless();
    }

    void results(Object given, String text, Mode mode, Mode loose) {
        Job made = made(true), found = found(true), open = overridable(), endless = endless();
        Job changed = made(true);
        changed = found;
        Mode parsed = Mode.valueOf(text);
        //? made.getName() !found.getName() !open.getName() !endless.getName() !changed.getName() parsed.name()
        if (given != null) {
            Job cast = (Job) given;
            //? cast.getName()
        }
        switch (mode) {
            default:
                //? mode.name() !loose.name()
        }
    }

    void compared(String kind) {
        if ("a".equals(kind)) {
            //? kind.length()
        } else {
            //? !kind.length()
        }
    }

    void callers(Job job, Job other, List<Job> jobs) {
        if (job != null) {
            checked(job, other);
            referenced(job);
            visible(job);
        }
        checked(new Job(), job);
        jobs.forEach(this::referenced);
    }

    private void checked(Job first, Job second) {
        //? first.getName() !second.getName()
    }

    private void referenced(Job job) {
        //? !job.getName()
    }

    private void unused(Job job) {
        //? !job.getName()
    }

    void visible(Job job) {
        //? !job.getName()
    }

    @ExceptionHandler
    void handle(IOException e, Job job) {
        //? e.getMessage() !job.getName()
    }

    void optionals(Optional<Job> maybe, Optional<Job> moved, Optional<String> password, AtomicReference<byte[]> raw) {
        //? !maybe.get()
        if (maybe.isPresent() && moved.isPresent() && password.isPresent() && raw != null) {
            moved = Optional.empty();
            //? maybe.get().getName() !moved.get() !password.get() !raw.get()
        }
        maybe.ifPresent(job -> {
            //? job.getName()
        });
    }

    void sameNameLater(List<Optional<Job>> all) {
        for (Optional<Job> one : all) {
            if (one.isEmpty()) {
                continue;
            }
            //? one.get()
        }
        {
            Optional<Job> one = all.get(0);
            if (one.isEmpty()) {
                return;
            }
        }
        Optional<Job> one = Optional.empty();
        //? !one.get()
    }

    void inferred(List<Job> jobs, Map<String, File> files, List<? super Job> loose) {
        jobs.stream().filter(job -> true).forEach(job -> {
            //? !job.getName()
            if (job != null) {
                //? job.getName()
            }
        });
        files.forEach((key, file) -> {
            file.delete();
            //? file.getName()
        });
        loose.forEach(job -> {
            job.hashCode();
            //? !job.getName()
        });
        var made = made(true);
        //? made.getName()
    }
}
