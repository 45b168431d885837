import java.net.URI;

class Proxies {
    void use(URI proxy, String proxyUrl, int port) {
        //? !proxy !proxyUrl port
        signIn(proxy.getUserInfo());
    }

    void parse(String address, String name) throws Exception {
        String copy = "at " + address;
        //? !address !copy name
        signIn(new java.net.URL(address).getUserInfo());
    }

    void create(String text, java.net.URI target) {
        String copy = target.toString();
        //? !text !target !copy
        URI.create(text);
    }

    void signIn(String login) {}
}
