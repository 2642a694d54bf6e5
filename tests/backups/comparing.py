"""Everything that a forum stores, in a form that can be compared."""

import psycopg
from psycopg import sql

COLUMNS = """
    SELECT table_name, column_name, udt_name, is_nullable, is_identity, column_default, collation_name
    FROM information_schema.columns WHERE table_schema = 'public'
"""
# PostgreSQL may word a condition anew when it reads it back.
INDEXES = "SELECT split_part(indexdef, ' WHERE ', 1) FROM pg_indexes WHERE schemaname = 'public'"
CONSTRAINTS = "SELECT conname, contype FROM pg_constraint WHERE connamespace = 'public'::regnamespace"


def private_database(home):
    return psycopg.conninfo.make_conninfo(host=str(home.postgres_sockets), user="unstuck", dbname="unstuck")


def contents(address, snapshot=None):
    with psycopg.connect(address) as database:
        if snapshot:
            database.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            database.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(snapshot))
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        queries = {name: f'SELECT row::text FROM "{name}" AS row' for [name] in tables}
        queries |= {"columns": COLUMNS, "indexes": INDEXES, "constraints": CONSTRAINTS}
        return {name: sorted(map(str, database.execute(query))) for name, query in queries.items()}


def uploads(home):
    return {path.name: path.read_bytes() for path in home.uploads.iterdir()}
