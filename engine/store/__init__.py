"""Tables, migrations, inbox and outbox."""
