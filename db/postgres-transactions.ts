import type { Sql, TransactionSql } from "postgres";

type Work = (transaction: TransactionSql) => unknown;

function guard(work: Work, connection: { lost: boolean }): Work {
  return async (transaction: TransactionSql): Promise<unknown> => {
    const { unsafe, savepoint } = transaction;
    // Drizzle uses these two methods and no others.
    const guarded = {
      unsafe(...args: Parameters<typeof unsafe>): unknown {
        if (connection.lost) throw new Error("The transaction has ended or lost its connection.");
        const query = unsafe(...args);
        query.catch((error: Error) => {
          // Errors of the socket have an errno. Errors that the server reports do not.
          if ("errno" in error) connection.lost = true;
        });
        return query;
      },
      savepoint: (nested: Work): unknown => savepoint(guard(nested, connection)),
    };
    try {
      return await work(Object.assign(transaction, guarded));
    } finally {
      // Settling would have the driver send COMMIT or ROLLBACK. It rejects the transaction by itself.
      if (connection.lost) await new Promise(() => {});
    }
  };
}

/**
 * When a connection drops inside a transaction, postgres 3.4 goes on writing to it. That crashes the process or, once
 * the pool has reconnected, runs the remaining statements outside the transaction. This makes it send nothing more.
 */
export function guardTransactions(client: Sql): Sql {
  const { begin } = client;
  return Object.assign(client, {
    begin(work: Work): Promise<unknown> {
      const connection = { lost: false };
      return begin(guard(work, connection)).finally(() => {
        connection.lost = true;
      });
    },
  });
}
