"""Result shards, their cache keys, and the database. This package depends on neither models nor studies."""
