# What ordinary words mean. Nothing here belongs to one database. Lists are comma-separated phrases.

# Short forms in names of tables and columns.
abbreviations:
  {acct: account, addr: address, amt: amount, arr: arrival, apt: apartment, avg: average, cat: category,
   cnt: count, cust: customer, dep: departure, dept: department, desc: description, descr: description,
   dest: destination, dob: birth date, dt: date, emp: employee, fname: first name, lname: last name,
   mgr: manager, nbr: number, "no": number, num: number, org: organization, pct: percent, prod: product,
   qty: quantity, sched: scheduled, src: source, temp: temperature, tot: total, stu: student, prof: professor, loc: location, pos: position, cred: credits,
   cd: code, nm: name, len: length, val: value, mfr: manufacturer, inv: invoice, ord: order, txn: transaction, yr: year}

irregular_plurals: {person: people, child: children, man: men, woman: women, series: series}
# For labels: nouns with a plural that the glossary lacks, and words of the glossary that have none.
countable: sale, lineitem, worker, scientist
uncountable: >-
  weather, data, traffic, stock, inventory, feedback, history, staff, equipment, telemetry, usage,
  marketing, advertising, shipping, billing, accounting, engineering, spending, funding, processing,
  finance, information, info, music, research, education, health, money, cash, furniture, clothing,
  retail, wholesale, online, offline, churn, retention, production, security, north, south, east, west,
  spring, summer, autumn, fall, winter, total, summary, master, fish, sheep, cattle, personnel
# With one of these, "how many" is about units.
selling: sell, sold, bought, purchased
irregular_verbs:
  {born: birth, bought: buy, built: build, chosen: choose, drove: drive, driven: drive, flew: fly, flown: fly,
   gave: give, gone: go, held: hold, lost: loss, made: make, paid: pay, payment: pay, ran: run, sang: sing,
   sent: send, spent: spend, sung: sing, taken: take, taught: teach, took: take, went: go, won: win,
   written: write, wrote: write, weigh: weight, weighs: weight, weighed: weight, weighing: weight}

# Parts of names, by how little it matters to leave them unsaid.
name_parts:
  joints: of, the, in, by, to, at, on, per, for, and, is, has, a, yn, flag
  # In a table's name.
  padding: data, list, info, table, tbl, ref, dim, fact, master, all
  # At the end of a column's name.
  endings: code, name, description, detail, value, text, address, number, amount
  # At its start.
  openings: number, total, count
  keys: id, key, code, number, fk, uid
  # Written without a gap, as in "username".
  glued: acct, info, id, name, num, date, code, type, time, count, price, key
  labels: name, title, description, detail, label

# What a row's label and its key are called, whatever their columns' names.
name: name, full name, title
key: id, identifier
person_names: first name, last name

# Each line is one meaning in common use. It is tried only for words that the data lacks, and
# earlier phrases are preferred. A phrase after the bar is understood, but never looked for. With
# "<" for a bar, the phrases before it do not stand for each other.
glossary:
  - revenue, sales, sales amount, total amount, order total, total, amount | turnover, takings, total invoiced, invoiced, money, did we make, did we sell, we made
  - total, total amount, amount | order value, value
  - revenue, total, amount, cost < spend, spent, spending, paid
  - earnings, income
  - earnings, income, gross < revenue
  - earnings, income, salary, revenue, gross < earn, earned, earns
  - order line, invoice line, order item, line item, order detail, sale < sold, purchased, bought
  - total, amount < sum, sum of
  - quantity, units | units sold, items sold, quantity sold, volume, copies sold
  - price, unit price, list price, cost | priced
  - cost, price, fee, charge, expense
  - customer, client, buyer | shopper
  - order, purchase, invoice
  - product, item, article | goods
  - employee, staff, worker | staff member, personnel
  - sales rep, support rep, account manager, salesperson, rep | sales representative, support representative, sales agent, support agent
  - manager, supervisor, reports to | boss, report to, reporting to
  - supplier, vendor
  - manufacturer, maker, producer, brand
  - store, shop, outlet
  - company, organization, organisation, firm, enterprise, business, manufacturer, supplier | corporation
  - category, type, kind, class, genre | product type
  - country, nation, nationality
  - nationality, citizenship, country
  - region, area, territory, zone
  - state, province
  - city, town
  - county
  - location, place, address, venue, site
  - postal code, postcode, zip code, zip
  - phone, phone number, telephone, mobile | telephone number
  - cell, mobile | cell phone, mobile phone, cellphone
  - email, email address | e mail, mail
  - salary, wage, pay, compensation
  - gender, sex
  - first name, given name, forename, personal name
  - last name, surname, family name
  - birth date, birthday | born
  - age | years old, aged
  - shipping, freight, shipping cost, postage
  - duration, length, running time, runtime
  - minutes, seconds, milliseconds < duration, length
  - rating, score, stars | rated
  - description, details
  - job, occupation, profession, position, role
  - option, choice
  - result, outcome
  - start, begin
  - year | date
  - end, finish
  - worldwide, global, world
  - population | residents, inhabitants
  - person, individual
  - user, account, member
  - student, pupil, learner
  - teacher, instructor, professor, tutor, lecturer, faculty
  - doctor, physician
  - author, writer
  - course, class
  - college, university, school
  - car, vehicle, automobile, auto
  - plane, aircraft, airplane, aeroplane
  - airline, carrier
  - movie, film
  - song, track | tune
  - artist, band, singer, musician, performer
  - game, match
  - booking, reservation
  - guest, visitor, customer
  - visit, attendance
  - player, athlete
  - team, club
  - winner, champion
  - rank, ranking, position
  - points, score
  - event, occasion
  - stadium, arena, venue
  - department, division, unit
  - office, branch
  - building, premises
  - apartment, flat
  - room, chamber
  - house, property, home
  - hospital, clinic
  - medicine, medication, drug
  - illness, disease
  - ship, vessel, boat
  - trip, journey, ride
  - paper, publication, article
  - document, file
  - message, note, comment, remark
  - text, content, body
  - subject, topic, theme
  - major, field of study
  - degree, qualification
  - semester, term
  - grade, mark
  - test, exam, assessment
  - question, query
  - answer, response, reply
  - problem, issue, fault, defect
  - complaint, grievance
  - balance, funds
  - budget, funding
  - discount, rebate
  - tax, duty
  - stock, inventory
  - shipment, delivery
  - contract, agreement
  - project, initiative
  - task, job
  - leader, head, chief, director
  - owner, proprietor
  - founder, creator
  - founded, established, creation, opened
  - headquarters, head office | hq, headquartered
  - capacity, seats, size
  - area, surface area, size | land
  - height, elevation, altitude | tall
  - weight, mass
  - speed, velocity
  - distance, length, mileage | miles, kilometers, kilometres
  - width, breadth
  - version, edition, release
  - abbreviation, short name, acronym, code
  - language, tongue
  - status, condition
  - method, way, mode, means
  - level, tier, grade
  - hometown, home city, birthplace, birth place, place of birth
  - district, neighborhood, neighbourhood, borough
  - street, road, address
  - latitude, lat
  - longitude, lon, lng, long
  - pet, animal
  - child, kid
  - award, prize
  - vote, ballot
  - candidate, contestant, nominee
  - participant, attendee
  - friend, buddy
  - photo, picture, image
  - website, site, url
  - death, killed, fatalities, casualties | died, dead
  - injury, injured
  - mpg, mileage, fuel economy, fuel efficiency

# Other spellings of values. The first phrase, if it ends in a colon, names the columns that it is for.
values:
  - usa, united states, us, united states of america, america, u s, u s a
  - uk, united kingdom, great britain, britain, british
  - uae, united arab emirates
  - france, french
  - germany, german
  - spain, spanish
  - netherlands, dutch, holland
  - switzerland, swiss
  - denmark, danish
  - sweden, swedish
  - poland, polish
  - greece, greek
  - ireland, irish
  - turkey, turkish
  - finland, finnish
  - norway, norwegian
  - portugal, portuguese
  - england, english
  - scotland, scottish
  - thailand, thai
  - "sex, gender: female, f, woman, girl, lady"
  - "sex, gender: male, m, man, boy"
# Endings that make an adjective of a place: Europe-an, Canad-ian.
demonym_endings: n, an, ian, ese, ish, i
# A table with one of these columns, or with a first and a last name, holds people.
people: people, person, individual
personal_columns: age, gender, sex, birth, surname
# What a column may be called whose values are mostly countries.
country_names: country, nation, region
country_columns: country, nation, nationality, citizenship
"yes": "yes, y, true, t, 1"
"no": "no, n, false, f, 0"

# Adjectives, by the columns that they measure: the words for more, for most, for less and for least.
# A column after a minus runs the other way.
scales:
  - {of: "age, -birth date, -birth year, -year, -date", how: how old, more: older than, most: "oldest, eldest", less: younger than, least: youngest}
  - {of: "date, year", more: "newer than, more recent than", most: "latest, newest, most recent, most recently, last", least: "earliest, first"}
  - {of: height, how: how tall, more: taller than, most: tallest, less: shorter than, least: shortest}
  - {of: "height, elevation, altitude", more: higher than, most: highest, less: lower than, least: lowest}
  - {of: weight, how: how heavy, more: heavier than, most: heaviest, less: lighter than, least: lightest}
  - {of: "length, duration, distance, minutes, seconds, milliseconds, hours", how: how long, more: longer than, most: longest, less: shorter than, least: shortest}
  - {of: "price, cost, amount, fee", how: how expensive, more: more expensive than, most: "most expensive, priciest, costliest", less: "cheaper than, less expensive than", least: "cheapest, least expensive"}
  - {of: "size, area, capacity, population", how: "how big, how large", more: "larger than, bigger than", most: "largest, biggest", less: smaller than, least: smallest}
  - {of: speed, how: how fast, more: faster than, most: fastest, less: slower than, least: slowest}
  - {of: distance, how: how far, more: "farther than, further than", most: "farthest, furthest", less: closer than, least: "closest, nearest"}
  - {of: "revenue, sales, quantity", most: "best selling, top selling, bestselling", least: worst selling}
  - {of: population, most: "most populous, most populated", least: "least populous, least populated"}
  - {of: "salary, wage", most: "highest paid, best paid", least: lowest paid}
  - {of: "rating, score, stars", most: "best rated, top rated", least: worst rated}
  - {of: temperature, more: "warmer than, hotter than", most: "warmest, hottest", less: colder than, least: coldest}

# Lengths of time in seconds, for a number and a column that name different units.
durations: {millisecond: 0.001, ms: 0.001, second: 1, sec: 1, minute: 60, min: 60, mins: 60, hour: 3600, hr: 3600, hrs: 3600}
# Units that are taken to be the column's own.
units: dollars, dollar, usd, euros, eur, pounds, kg, kilograms, lbs, cm, meters, metres, km, miles, years, years old

# With no aggregate named, these are added up and those averaged. Other numbers are averaged where
# they describe a thing with a name, and added up where they describe an event.
summed: >-
  amount, count, donation, earning, expense, gross, income, number, payment, population, profit, quantity,
  revenue, sale, shipping, spend, stock, tax, total, unit, volume, cost, value
averaged: >-
  age, average, delay, discount, duration, grade, height, humidity, latitude, longitude, margin, mean, percent,
  percentage, pressure, price, rank, rate, rating, ratio, score, speed, temperature

# Columns that "from X" and "to X" point at.
directions:
  from: from, origin, source, sender, departure, start, pickup
  to: to, destination, target, recipient, receiver, arrival, end, dropoff

# Words that may be passed over, in the places that passes/wording.py allows. The reading names them.
passable:
  # Verbs that only say that two things belong together.
  verb: >-
    accept, affiliate, appear, apply, assign, associate, attend, author, base, belong, book, bring, build, buy,
    carry, come, conduct, connect, consist, cover, create, design, develop, direct, drive, earn, employ, enrol,
    enroll, establish, experience, feature, fly, found, give, go, go through, handle, headquarter, hire, hold, host,
    involve, issue, join, keep, launch, lead, link, live, locate, make, manage, manufacture, obtain, occur, offer,
    operate, order, organize, originate, own, participate, pay, perform, place, play, possess, process, produce,
    provide, publish, purchase, put, reach, receive, register, release, reside, run, sell, sold, send, serve,
    share, show, sing, situate, speak, spend, stay, store, study, submit, supply, support, take, take care,
    take part, take place, teach, travel, treat, undergo, use, visit, work, write, happen, get, got,
    act, add, address, adopt, air, allow, answer, arrange, ask, award, become, call, charge, choose, collect,
    compete, compose, contact, contribute, do, draw, eat, edit, enter, equip, exist, follow, form, gain, grow,
    head, help, install, know, learn, leave, like, list, look, maintain, meet, move, need, observe, occupy, open,
    post, prepare, present, read, record, refer, rent, report, represent, request, require, reserve, review, score,
    see, set, sign, sit, stand, star, start, stock, talk, test, train, try, vote, watch, wear
  # Nouns that add nothing to a column beside them: "payment method type".
  vague: id, type, kind, sort, category, value, level, amount, figure, name, place, group, size, code, status, side, case, time, method, way,
    information, info, detail, number, score, total, unit, option, choice, class, form, style, field, area
  # Nouns that add nothing to a table beside them: "staff members".
  member: member, people, person, item, record, entry, detail, information, info, list

# These narrow what is counted, so they are never passed over, wherever they stand.
narrowing: >-
  new, old, active, late, early, big, small, large, free, good, bad, great, high, low, long, short, real, net,
  abandon, activate, approve, archive, ban, block, cancel, churn, close, complete, convert, decline, decrease, delay,
  delete, deliver, deny, die, disable, discontinue, discount, dispute, divert, drop, exceed, expire, fail, finish,
  fire, flag, increase, kill, lapse, lose, loss, miss, open, outstanding, pass, pend, quit, refund, reject, remain,
  renew, repeat, resign, resolve, retire, return, ship, skip, stop, succeed, suspend, terminate, upgrade, verify, win
# Real words for what only a language model can plan. They are never passed over, or taken for typos.
beyond: median, percentile, quartile, mode, deviation, variance, forecast, predict, cumulative, moving, rolling, running, trailing, weighted, accumulated, cohort, retention, outlier
# A word after one of these is a noun.
determiners: the, its, their, each, every, whose, what, which
before_nouns: of, many, total, per, by, with, from
# A word after one of these is a verb.
before_verbs: who, that, which, they, he, she, it, not, never
