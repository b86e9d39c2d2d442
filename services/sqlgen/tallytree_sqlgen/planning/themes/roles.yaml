# Words in the names of tables and columns that tell what they are good for on a page.

# Larger places first.
place: >-
  region country province state territory district county city town airport port location
  страна регион область город 国家 地区 区域 省份 省 城市 口岸
# What people like to see a number split by.
telling: >-
  category genre channel segment product brand department team store shop supplier vendor
  nationality plan destination категория канал товар 类别 品类 渠道 产品 商品 国籍
# Worth a chart too, after those.
party: customer client salesperson rep agent author клиент 客户
# True, but seldom worth a chart.
dull: address email phone fax postal zip url note notes comment description timezone tzone dst password token
money: revenue sales amount total income profit spend cost выручка сумма продажи 销售额 金额 收入
# Numbers that make no key figure, added up or averaged.
no_figure: lat lon lng latitude longitude tz year month day hour minute rank bytes
# Other numbers that add up.
amount: quantity units count visits views clicks sessions visitors passengers hours количество 数量 人数 销量
