package billing;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends rendered invoices to a mail relay, and archives those that went out. */
public class InvoiceMailer {
    private static final Logger log = LoggerFactory.getLogger(InvoiceMailer.class);
    private static final int DEFAULT_TIMEOUT_MILLIS = 5_000;
    private static final int MAX_ATTEMPTS = 3;

    private final ExecutorService executor = Executors.newFixedThreadPool(4);
    private final Map<String, Path> pending = new ConcurrentHashMap<>();
    private final String host;
    private final int port;
    private final Path archive;
    private int timeoutMillis = DEFAULT_TIMEOUT_MILLIS;

    public InvoiceMailer(String host, int port, Path archive) {
        this.host = host;
        this.port = port;
        this.archive = archive;
    }

    public void start(List<String> invoiceIds) {
        log.info("Sending {} invoices through {}:{}", invoiceIds.size(), host, port);
        for (String invoiceId : invoiceIds) {
            executor.execute(() -> deliver(invoiceId));
        }
    }

    public void enqueue(String invoiceId, Path file) {
        if (pending.putIfAbsent(invoiceId, file) != null) {
            log.warn("Invoice {} is already queued", invoiceId);
        }
    }

    public void configureTimeout(String value) {
        try {
            timeoutMillis = Integer.parseInt(value.trim());
        } catch (NumberFormatException e) {
            timeoutMillis = DEFAULT_TIMEOUT_MILLIS;
        }
    }

    public int pendingCount() {
        return pending.size();
    }

    private void deliver(String invoiceId) {
        Path file = pending.remove(invoiceId);
        if (file == null) {
            return;
        }
        for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            if (send(invoiceId, file)) {
                log.debug("Sent invoice {} on attempt {}", invoiceId, attempt);
                archiveInvoice(invoiceId, file);
                return;
            }
        }
        pending.put(invoiceId, file);
    }

    private boolean send(String invoiceId, Path file) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), timeoutMillis);
            socket.getOutputStream().write((invoiceId + "\n").getBytes(StandardCharsets.UTF_8));
            Files.copy(file, socket.getOutputStream());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void archiveInvoice(String invoiceId, Path file) {
        try {
            Files.move(file, archive.resolve(invoiceId + ".pdf"));
        } catch (IOException e) {
            log.error("Failed to archive invoice {}", invoiceId, e);
        }
    }

    public void deleteInvoice(String invoiceId) {
        try {
            Files.delete(archive.resolve(invoiceId + ".pdf"));
        } catch (IOException e) {
        }
    }

    public void stop() {
        executor.shutdown();
        try {
            if (!executor.awaitTermination(30, TimeUnit.SECONDS)) {
                executor.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
