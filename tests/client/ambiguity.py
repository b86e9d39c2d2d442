"""A request that has two readings, because a flight has two airports."""

SCHEMA = """
CREATE TABLE airports (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE flights (
    id INTEGER PRIMARY KEY,
    origin_id INTEGER REFERENCES airports, destination_id INTEGER REFERENCES airports
);
INSERT INTO airports VALUES (1, 'North Field', 'Oslo'), (2, 'South Field', 'Cork');
INSERT INTO flights VALUES (1, 1, 2), (2, 1, 2), (3, 1, 2), (4, 2, 1);
"""
QUESTION = "number of flights by city"
BY_ORIGIN = {"Oslo": 3, "Cork": 1}


def number_of_origin(options):
    [number] = [n for n, option in enumerate(options, 1) if "origin" in option.lower()]
    return str(number)
