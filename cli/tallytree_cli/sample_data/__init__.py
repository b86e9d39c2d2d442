"""Made-up data for `tallytree demo`: border entries and a small shop."""
