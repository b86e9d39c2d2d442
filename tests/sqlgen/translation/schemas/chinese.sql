CREATE TABLE 入境记录 (编号 INTEGER PRIMARY KEY, 入境日期 DATE, 省份 TEXT, 国籍 TEXT, 入境人数 INTEGER);
INSERT INTO 入境记录 VALUES
    (1, '2024-03-31', '广东省', '日本', 120), (2, '2024-03-25', '广东省', '韩国', 80),
    (3, '2024-03-24', '广东省', '日本', 55), (4, '2024-03-28', '云南省', '越南', 40),
    (5, '2024-03-29', '上海市', '日本', 310), (6, '2024-02-10', '云南省', '越南', 65);

CREATE TABLE 部门 (编号 INTEGER PRIMARY KEY, 名称 TEXT, 城市 TEXT);
CREATE TABLE 员工 (
    编号 INTEGER PRIMARY KEY, 姓名 TEXT, 性别 TEXT, 年龄 INTEGER, 工资 REAL, 工龄津贴 REAL,
    部门编号 INTEGER REFERENCES 部门
);
INSERT INTO 部门 VALUES (1, '研发部', '深圳'), (2, '市场部', '杭州'), (3, '法务部', '深圳');
INSERT INTO 员工 VALUES
    (1, '王芳', '女', 31, 18000, 300, 1), (2, '李强', '男', 45, 26000, 900, 1),
    (3, '张敏', '女', 26, 11000, 100, 2), (4, '刘洋', '男', 38, 15500, 500, 2),
    (5, '陈静', '女', 52, 21000, 1200, 1);
