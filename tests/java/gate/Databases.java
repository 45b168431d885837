import java.sql.DriverManager;
import java.sql.SQLException;

class Databases {
    void open(String url, String table) throws SQLException {
        //? !url table
        DriverManager.getConnection(url);
    }

    void openAs(String serverUrl, String user, String password) throws SQLException {
        //? serverUrl user !password
        DriverManager.getConnection(serverUrl, user, password);
    }

    void openEither(String eitherUrl, java.net.URI cacheUri, String user, String password) throws SQLException {
        //? !eitherUrl !cacheUri
        DriverManager.getConnection(eitherUrl);
        DriverManager.getConnection(eitherUrl, user, password);
    }

    void lookUp(int code, String content) {
        //? code content
    }
}
