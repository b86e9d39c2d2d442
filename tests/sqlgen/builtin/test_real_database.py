import pytest

from tests.support.shop import reference_rows

SOLD = """
    InvoiceLine l JOIN Track t USING (TrackId) JOIN Album USING (AlbumId)
    JOIN Artist a USING (ArtistId)
"""


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        (
            "revenue by country, top 5",
            "SELECT BillingCountry, SUM(Total) FROM Invoice GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
        ),
        (
            "top 2 countries by invoice total",
            "SELECT BillingCountry, SUM(Total) FROM Invoice GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
        ),
        (
            "top 1 customer by invoice total",
            """SELECT FirstName || ' ' || LastName, SUM(Total)
               FROM Invoice JOIN Customer USING (CustomerId)
               GROUP BY CustomerId ORDER BY 2 DESC LIMIT 1""",
        ),
        (
            "tracks per genre",
            """SELECT g.Name, COUNT(*) FROM Track JOIN Genre g USING (GenreId)
               GROUP BY GenreId ORDER BY 2 DESC, 1""",
        ),
        (
            "monthly revenue in 2024",
            """SELECT strftime('%Y-%m', InvoiceDate), SUM(Total) FROM Invoice
               WHERE InvoiceDate LIKE '2024%' GROUP BY 1 ORDER BY 1""",
        ),
        (
            "revenue per artist, top 3",
            f"""SELECT a.Name, SUM(l.UnitPrice * Quantity) FROM {SOLD}
                GROUP BY ArtistId ORDER BY 2 DESC LIMIT 3""",
        ),
    ],
)
def test_answer_matches_reference_sql(music, text, sql):
    expected = [(name, pytest.approx(value)) for name, value in reference_rows(music.path, sql)]
    assert music.rows(text) == expected
