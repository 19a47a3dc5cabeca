import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Does what a JDBC client does, and prints what it gets. Takes a URL and a schema. */
public class Jdbc {
  public static void main(String[] arguments) throws Exception {
    boolean isTrino = arguments[0].startsWith("jdbc:trino:");
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      String instant = isTrino ? "window_end" : "CAST(window_end AS STRING)";
      ResultSet row =
          statement.executeQuery("SELECT cell, " + instant + ", ring0_1min FROM features");
      row.next();
      System.out.println("cell " + row.getLong(1));
      System.out.println("instant " + (isTrino ? row.getTimestamp(2).toInstant() : row.getString(2)));
      System.out.println("nothing " + row.getObject(3));
      if (isTrino) {
        browse(connection, arguments[1]);
        cancel(statement);
      }
    }
    System.exit(0);
  }

  private static void browse(Connection connection, String schema) throws SQLException {
    ResultSet tables = connection.getMetaData().getTables("lake", schema, "%", null);
    while (tables.next()) {
      System.out.println("table " + tables.getString("TABLE_NAME"));
    }
    // Trino's driver leaves a table's REMARKS empty.
    PreparedStatement comments =
        connection.prepareStatement(
            "SELECT comment FROM system.metadata.table_comments"
                + " WHERE catalog_name = 'lake' AND schema_name = ? AND table_name = 'features'");
    comments.setString(1, schema);
    ResultSet comment = comments.executeQuery();
    comment.next();
    System.out.println(comment.getString(1));
    ResultSet column = connection.getMetaData().getColumns("lake", schema, "features", "cell");
    column.next();
    System.out.println("column " + column.getString("TYPE_NAME") + " " + column.getString("REMARKS"));
    PreparedStatement prepared =
        connection.prepareStatement("SELECT COUNT(*), ? FROM features WHERE cell = ?");
    prepared.setString(1, "it's");
    prepared.setLong(2, 617733135596519423L);
    ResultSet count = prepared.executeQuery();
    count.next();
    System.out.println("prepared " + count.getLong(1) + " " + count.getString(2));
  }

  private static void cancel(Statement statement) {
    Executors.newSingleThreadScheduledExecutor()
        .schedule(
            () -> {
              statement.cancel();
              return null;
            },
            2,
            TimeUnit.SECONDS);
    try {
      statement
          .executeQuery(
              "SELECT SUM(a + b + c) FROM UNNEST(SEQUENCE(1, 9999)) AS x (a),"
                  + " UNNEST(SEQUENCE(1, 9999)) AS y (b), UNNEST(SEQUENCE(1, 9999)) AS z (c)")
          .next();
    } catch (SQLException e) {
      System.out.println("cancelled");
    }
  }
}
