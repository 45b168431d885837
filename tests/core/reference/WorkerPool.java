package jobs;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class WorkerPool {
    private static final Logger log = LoggerFactory.getLogger(WorkerPool.class);

    private ExecutorService executor;
    private Map<String, Runnable> jobs;
    private boolean running;

    void start(int port) {
        log.info("Starting worker pool on port {}", port);
        listen(port);
        running = true;
    }

    void stop() {
        running = false;
        executor.shutdown();
        try {
            executor.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void submitJob(String jobId) {
        Runnable job = jobs.get(jobId);
        if (job == null) {
            log.warn("Cannot submit job {}: not found", jobId);
            return;
        }
        executor.submit(job);
    }

    void cancelJob(String jobId) {
        Runnable job = jobs.remove(jobId);
        if (job == null) {
            return;
        }
        release(job);
    }

    void deleteCheckpoint(Path checkpointFile) {
        try {
            Files.delete(checkpointFile);
        } catch (IOException e) {
            running = false;
        }
    }

    URI coordinator(String address) {
        try {
            return new URI(address);
        } catch (URISyntaxException e) {
            return null;
        }
    }

    native void listen(int port);

    native void release(Runnable job);
}
