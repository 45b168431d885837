import java.net.URI;

class Proxies {
    void use(URI proxy, String proxyUrl, int port) {
        //? !proxy !proxyUrl port
        signIn(proxy.getUserInfo());
    }

    void signIn(String login) {}
}
