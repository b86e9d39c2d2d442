- ask:
    - What are the names of the products sorted by price?
    - List the product names in ascending order of price.
    - "Sort the names of all products by price, lowest first"
  same_rows_as: SELECT name FROM products ORDER BY price
- ask:
    - names and prices of products from the most expensive to the cheapest
    - "name and price of each product, ordered by price from high to low"
  same_rows_as: SELECT name, price FROM products ORDER BY price DESC
- ask:
    - Which customers live in Cork? Give their first and last names.
    - first name and last name of customers in Cork
  same_rows_as: SELECT first_name, last_name FROM customers WHERE city = 'Cork'
- ask:
    - What is the price of the Desk Lamp?
    - How expensive is the Desk Lamp?
  same_rows_as: SELECT 45.0
- ask: What are the different cities of customers?
  same_rows_as: SELECT DISTINCT city FROM customers
- ask: all information about the regions
  same_rows_as: SELECT * FROM regions
- ask:
    - total vs shipping
    - scatter plot of total against shipping
    - Is there a correlation between total and shipping?
  same_rows_as: SELECT total, shipping FROM orders
  chart: scatter
- ask: "scatterplot of total vs shipping, colored by channel"
  same_rows_as: SELECT total, shipping, channel FROM orders
- ask:
    - What is the name of the cheapest product?
    - Which product has the lowest price?
    - the product with the minimum price
  same_rows_as: SELECT '50%_off voucher'
- ask: the two products with the highest price
  same_rows_as: SELECT name, price FROM products ORDER BY price DESC LIMIT 2
- ask: names of the 2 most expensive products
  same_rows_as: SELECT name FROM products ORDER BY price DESC LIMIT 2
- ask: What is the price of the most expensive product?
  same_rows_as: SELECT MAX(price) FROM products
- ask:
    - What is the most common channel?
    - Which channel is most frequent among the orders?
  same_rows_as: SELECT 'retail'
- ask: "Which city has the most customers? Show the city and the number of customers."
  same_rows_as: VALUES ('Oslo', 2)
- ask:
    - "Show a bar chart of the number of orders for each channel, and sort the y-axis in ascending order."
    - "How many orders in each channel? Order by the count, low to high."
  same_rows_as: SELECT channel, COUNT(*) FROM orders GROUP BY 1 ORDER BY 2
- ask:
    - "Bin the order date by year and count them in a bar chart"
    - "orders by year, x axis ascending"
  same_rows_as: SELECT strftime('%Y', ordered_at), COUNT(*) FROM orders GROUP BY 1 ORDER BY 1
- ask:
    - a pie chart of the order statuses
    - distribution of status
  same_rows_as: SELECT status, COUNT(*) FROM orders GROUP BY 1
