- ask: [30岁以上的员工有多少, сколько сотрудников старше 30 лет]
  same_rows_as: SELECT COUNT(*) FROM employees WHERE age > 30
- ask: [最年轻的员工的姓名, 年龄最小的员工叫什么名字, "Как зовут самого молодого сотрудника?"]
  same_rows_as: SELECT name FROM employees ORDER BY age LIMIT 1
- ask: [法国员工的平均工资, средняя зарплата французских сотрудников]
  same_rows_as: SELECT AVG(salary) FROM employees WHERE nationality = 'French'
- ask: [加拿大有多少个办公室, сколько офисов в Канаде]
  same_rows_as: SELECT COUNT(*) FROM offices WHERE country_code = 'CA'
- ask: [重庆有多少员工]
  same_rows_as: SELECT COUNT(*) FROM employees WHERE office_id = 2
- ask: [Manchester有多少员工, сколько сотрудников в Манчестере]
  same_rows_as: SELECT COUNT(*) FROM employees WHERE office_id = 1
- ask: [2020年以后入职的员工的姓名, "имена сотрудников, нанятых после 2020 года"]
  same_rows_as: SELECT name FROM employees WHERE hire_date >= '2021-01'
- ask: [哪个办公室的员工最多？列出名称。, 拥有最多员工的办公室的名称, "В каком офисе больше всего сотрудников? Укажите название."]
  same_rows_as: SELECT 'Harbour'
- ask: [工资超过0.6万的员工数, 工资超过六千的员工数, число сотрудников с зарплатой выше 6 тыс., число сотрудников с зарплатой выше 6 000]
  same_rows_as: SELECT COUNT(*) FROM employees WHERE salary > 6000
# A word that is mostly a filler is a column here.
- ask: [有多少个不同的页面, сколько разных страниц]
  same_rows_as: SELECT COUNT(DISTINCT page) FROM employees
- ask: [各办公室的人数, 每个办公室有多少员工, число сотрудников по офисам, число сотрудиков по офисам]
  same_rows_as: SELECT o.name, COUNT(*) FROM employees e JOIN offices o ON o.id = e.office_id GROUP BY 1
- ask: [员工最常见的国籍, самая распространённая национальность сотрудников, Какая национальность у сотрудников самая частая]
  same_rows_as: SELECT 'French'
- ask: [按年龄从老到年轻列出员工的姓名和年龄, имена и возраст сотрудников по возрасту от самого старшего к самому младшему]
  same_rows_as: SELECT name, age FROM employees ORDER BY age DESC
- ask: [员工的平均、最低和最高工资, "средняя, минимальная и максимальная зарплата сотрудников"]
  same_rows_as: SELECT AVG(salary), MIN(salary), MAX(salary) FROM employees
- ask: [没有员工的办公室的名称, "названия офисов, в которых не работает ни один сотрудник"]
  same_rows_as: SELECT 'Annex'
- ask: [有两名以上员工的办公室的名称, 员工超过2名的办公室的名称, "названия офисов, где больше двух сотрудников"]
  same_rows_as: SELECT 'Harbour'
# A borrowed word needs no line in the glossary.
- ask: [средний дифференциал сотрудников]
  same_rows_as: SELECT AVG(differential) FROM employees
- ask: [只有一名员工的办公室有多少, сколько офисов имеют ровно одного сотрудника]
  same_rows_as: SELECT 2
- ask: [工资总和, сумма всех зарплат]
  same_rows_as: SELECT SUM(salary) FROM employees
