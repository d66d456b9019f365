package store

// controlPlane lists the tables that no schema type governs. Only SYSTEM reaches them.
var controlPlane = []string{"passwords", "sessions", "invitation_tokens", "reminders", "file_chunks", "signing_keys"}

// migrationsTable is goose's record of the schema's version. Only the owner reaches it.
const migrationsTable = "schema_migrations"

// runtimeFunctions are the migrations' functions that the runtime role may call.
var runtimeFunctions = []string{"load_viewer"}
