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

    void lookUp(int code, String content) {
        //? code content
    }
}
