"""The data of the report's sentence explorer."""
