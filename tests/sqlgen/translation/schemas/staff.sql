CREATE TABLE offices (id INTEGER PRIMARY KEY, name TEXT, city TEXT, country_code TEXT);
CREATE TABLE employees (
    id INTEGER PRIMARY KEY, name TEXT, age INTEGER, salary REAL, nationality TEXT, page TEXT,
    hire_date DATE, office_id INTEGER REFERENCES offices, differential INTEGER DEFAULT 3
);
INSERT INTO offices VALUES
    (1, 'Harbour', 'Manchester', 'GB'), (2, 'Lakeside', 'Chongqing', 'CN'),
    (3, 'Summit', 'Calgary', 'CA'), (4, 'Annex', 'Calgary', 'CA');
INSERT INTO employees (id, name, age, salary, nationality, page, hire_date, office_id) VALUES
    (1, 'Ada', 31, 5200, 'French', 'a', '2019-04-01', 1),
    (2, 'Ben', 45, 7100, 'German', 'b', '2012-09-15', 1),
    (3, 'Cai', 26, 3900, 'Chinese', NULL, '2023-02-01', 2),
    (4, 'Dana', 38, 6400, 'French', 'b', '2021-06-30', 3),
    (5, 'Eli', 52, 8300, 'French', 'a', '2008-01-07', 1);
