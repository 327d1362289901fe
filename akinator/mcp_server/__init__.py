"""The MCP server: its tools parse, call the ledger and render."""
