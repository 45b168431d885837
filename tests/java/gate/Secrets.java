import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.PrivateKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

class Secrets {
    private static final String SETTING = "db.password";

    @interface Value {
        String value();
    }

    interface Directory {
        Account signIn(String user, String secret) throws IOException;
    }

    record Account(String id) {
    }

    record Login(String user, String password) {
    }

    record Attempt(int number, Login login) {
    }

    record Pair(String left, String right) {
    }

    sealed interface Command {
        record Reset(String newPassword) implements Command {
        }
    }

    static class Quiet {
        String name;
        String password;

        public String toString() {
            return name;
        }
    }

    static class Loud {
        String email;

        String describe() {
            return "<" + email + ">";
        }

        public String toString() {
            return describe();
        }
    }

    static class Declined extends Exception {
        Declined(String cardNumber) {
            super("Declined: " + cardNumber);
        }
    }

    @Value("${mail.password}")
    private String configured;
    private final String greeting;
    private String password;
    private Directory directory;

    Secrets(String apiKey) {
        greeting = "Key " + apiKey;
    }

    void sendMail(String to, List<String> cc, String subject, int from) {
        //? !to !cc subject from
    }

    void compose(String htmlContent, String template, String templateName) {
        //? !htmlContent !template templateName
    }

    void redeem(String code, String expiringCode, String errorCode) {
        //? !code !expiringCode errorCode
    }

    void fromFile(String tokenFileLocation) throws IOException {
        String text = java.nio.file.Files.readString(java.nio.file.Path.of(tokenFileLocation));
        //? tokenFileLocation !text
    }

    void byName(String passwd, String userEmail, String requestBody, long cardNumber, PrivateKey signer, int pin) {
        //? !passwd !userEmail !requestBody !cardNumber !signer !pin !configured !greeting
    }

    void aboutSecrets(String passwordFile, int tokenCount, boolean hasPassword, String tokenType, int pass, String key) {
        //? passwordFile tokenCount hasPassword tokenType pass key
    }

    void fromSettings(String tenantCode, String oldTenantCodes, String clientDossier, String tenant) {
        String copy = tenantCode;
        //? !tenantCode !oldTenantCodes !clientDossier !copy tenant
    }

    void aliases(String user, String token, boolean flag) {
        String a = token;
        String b = flag ? "none" : a.trim();
        String c = String.format("%s:%s", user, b);
        String d = Base64.getEncoder().encodeToString(c.getBytes());
        StringBuilder e = new StringBuilder().append(user);
        e.append(':').append(d);
        Object f = e;
        String g = switch (user) {
            case "root" -> token;
            default -> "";
        };
        int size = token.length();
        boolean same = token.equals(user);
        //? user !a !b !c !d !e !f !g size same
        if (f instanceof CharSequence h) {
            //? !h
        }
    }

    void containers(String user, String token, List<String> emails) {
        List<String> command = new ArrayList<>();
        command.add(token);
        Map<String, String> form = new HashMap<>();
        form.put("t", token);
        Pair pair = new Pair(user, token);
        String second = pair.right();
        //? !command command.size() !form !pair !second !pair.right()
        for (String word : command) {
            //? !word
        }
        emails.stream().map(String::trim).forEach(each -> {
            //? !each
        });
        Optional.of(token).ifPresent(found -> {
            //? !found
        });
    }

    void lookups(Properties settings, Map<String, String> options, Login login) {
        String a = settings.getProperty(SETTING);
        String b = options.get("api-key");
        String c = System.getenv("DB_PASSWORD");
        String d = login.password();
        String e = "Got " + login;
        String host = settings.getProperty("db.host");
        String user = login.user();
        //? !a !b !c !d !e host user !settings !options login.user() !login.password()
    }

    void backwards(String raw, String line, String t, String v, String name, Map<String, String> form) {
        String secret = raw.trim();
        String[] fields = line.split(":");
        String pin = fields[1];
        String header = "Bearer " + t;
        form.put("password", v);
        //? !raw !line !t !header !v !form name
    }

    void change(String value) {
        //? !value
        this.password = value;
    }

    String signature(String user) {
        return user + password;
    }

    String decorate(String text) {
        //? !text
        return "[" + text + "]";
    }

    String describe() {
        return "with " + password;
    }

    void acrossMethods() {
        String described = describe();
        String decorated = decorate(password);
        //? !described !decorated
    }

    void objects(Login login, Attempt attempt, List<Login> logins, Command command, Quiet quiet, Loud loud) {
        record Local(String token) {
        }
        Local local = new Local("");
        var inferred = logins.get(0);
        //? !login !attempt !logins !command quiet !loud !local !inferred
    }

    void exceptions(String user, String token) {
        try {
            Account account = directory.signIn(user, token);
            //? account
        } catch (IOException e) {
            //? ^e
        }
        try {
            new URI("https://host/?t=" + token);
        } catch (URISyntaxException e) {
            String reason = e.getMessage();
            //? !e !reason !e.getMessage()
        }
        try {
            number(token);
        } catch (Exception e) {
            //? !e
        }
        try {
            throw new IllegalStateException("Bad " + token);
        } catch (IllegalStateException e) {
            //? !e
        }
        try {
            Integer.parseInt(user);
        } catch (NumberFormatException e) {
            //? ^e
        }
    }

    BigInteger number(String digits) {
        return new BigInteger(digits);
    }

    void files(java.nio.file.Path passwordFile, String csv) throws IOException {
        String text = java.nio.file.Files.readString(passwordFile);
        String[] tokens = csv.split(",");
        String first = tokens[0];
        //? passwordFile !text first
    }

    void headers(Map<String, String> headers) {
        String kind = headers.get("Content-Type");
        String value = headers.get("Authorization");
        //? kind !value !headers
        for (Map.Entry<String, String> entry : headers.entrySet()) {
            //? !entry !entry.getValue()
        }
    }

    record Pin(String digits) {
    }

    interface Settings {
        Settings apiKey(String value);

        Settings build();
    }

    void otherShapes(Settings builder, Pin entered, String sessionId, List<String> emails, StringBuilder out) {
        Settings settings = builder.apiKey(password).build();
        String address = "jdbc:h2:mem:db;user=sa;password=tiger";
        java.util.function.Consumer<String> sink = line -> {
            //? !line
        };
        sink.accept(password);
        List<String> copies = new ArrayList<>();
        emails.forEach(copies::add);
        emails.forEach(this::greet);
        fill(out);
        //? !settings !entered !sessionId !address !copies !out
    }

    interface Issuer {
        String issue(String user);
    }

    Issuer getTokenService() {
        return null;
    }

    void issued(String user) {
        String issued = getTokenService().issue(user);
        //? !issued user
    }

    void keys(java.security.Key wrapping) {
        byte[] raw = wrapping.getEncoded();
        String spelled = Base64.getEncoder().encodeToString(raw);
        //? !wrapping !spelled
    }

    void greet(String who) {
        //? !who
    }

    void fill(StringBuilder target) {
        target.append(password);
    }

    void declined(Declined failure) {
        //? !failure
    }
}
