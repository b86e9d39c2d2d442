- ask: [帮我生成一个页面，展示最近7天各省份的入境人数统计]
  same_rows_as: SELECT 省份, SUM(入境人数) FROM 入境记录 WHERE 入境日期 >= '2024-03-25' GROUP BY 1
- ask: [广东的入境人数, 广东省的总入境人数]
  same_rows_as: SELECT SUM(入境人数) FROM 入境记录 WHERE 省份 = '广东省'
- ask: [各部门的平均工资, 每个部门的平均薪水, средняя зарплата по отделам]
  same_rows_as: SELECT d.名称, AVG(工资) FROM 员工 e JOIN 部门 d ON d.编号 = e.部门编号 GROUP BY 1
- ask: [研发部有多少女员工, 研发部的女性员工人数]
  same_rows_as: SELECT COUNT(*) FROM 员工 WHERE 性别 = '女' AND 部门编号 = 1
- ask: [工资在一万八以上的员工的姓名]
  same_rows_as: SELECT 姓名 FROM 员工 WHERE 工资 > 18000
- ask: [工龄津贴的总和]
  same_rows_as: SELECT SUM(工龄津贴) FROM 员工
