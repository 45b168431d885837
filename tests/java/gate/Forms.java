import java.io.IOException;

class Forms {
    static class InvalidTokenException extends RuntimeException {}

    interface Remote {
        void verify(String text);

        String statusUrl(String text);

        void call(String text) throws IOException;
    }

    boolean checkCsrf(String sessionId, int attempt) {
        //? !sessionId attempt
        return attempt > 0;
    }

    void verify(Remote remote, String token) {
        try {
            remote.verify(token);
        } catch (InvalidTokenException refused) {
            //? !refused
        } catch (IllegalStateException broken) {
            //? ^broken
        }
    }

    void probe(Remote remote, String apiKey) {
        try {
            remote.call(remote.statusUrl(apiKey));
        } catch (IOException failed) {
            //? !failed
        }
    }
}
