"""The report's checks of the measures, and its methods section."""
