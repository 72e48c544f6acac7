format: 1
# Model-written templates, labelled by construction. docs/diagnostics.md gives the syntax.
# Meaning B swaps {x} with {y} and takes the right side of every <left|right>.
language: en
categories:
  order:
    - split: train
      first: "After the meeting in {x}, the delegates flew to {y}."
      second: "The delegates flew to {y} after the meeting in {x}."
      fillers:
        - {x: Oslo, y: Cairo}
        - {x: Lima, y: Madrid}
        - {x: Nairobi, y: Delhi}
    - split: train
      first: "On Monday the canteen serves {x}, and on Friday it serves {y}."
      second: "The canteen serves {x} on Monday, and it serves {y} on Friday."
      fillers:
        - {x: soup, y: pasta}
        - {x: fish, y: chicken}
        - {x: noodles, y: curry}
    - split: validation
      first: "If the {x} fails, the {y} shuts down."
      second: "The {y} shuts down if the {x} fails."
      fillers:
        - {x: pump, y: boiler}
        - {x: server, y: router}
    - split: test
      first: "Because {x} was late, {y} missed the train."
      second: "{y} missed the train because {x} was late."
      fillers:
        - {x: Anna, y: Omar}
        - {x: Peter, y: Lucy}
    - split: test
      first: "Yesterday the workers moved the desks from the {x} to the {y}."
      second: "The workers moved the desks from the {x} to the {y} yesterday."
      fillers:
        - {x: library, y: hall}
        - {x: basement, y: attic}
  synonyms:
    - split: train
      first: "The company <bought|sold> three {p} last year."
      second: "The firm <purchased|disposed of> three {p} last year."
      fillers:
        - {p: warehouses}
        - {p: ships}
        - {p: hotels}
    - split: train
      first: "The price of {p} <rose|fell> sharply in the spring."
      second: "The cost of {p} <increased|decreased> steeply in the spring."
      fillers:
        - {p: wheat}
        - {p: copper}
        - {p: cotton}
    - split: validation
      first: "The {p} will <begin|end> at sunset."
      second: "The {p} will <start|finish> at sundown."
      fillers:
        - {p: concert}
        - {p: parade}
    - split: test
      first: "The committee <allowed|banned> the use of {p} in the exam."
      second: "The committee <permitted|prohibited> the use of {p} in the examination."
      fillers:
        - {p: calculators}
        - {p: dictionaries}
    - split: test
      first: "Most pupils found the {p} <easy|hard>."
      second: "The majority of pupils found the {p} <simple|difficult>."
      fillers:
        - {p: puzzle}
        - {p: homework}
  ellipsis:
    - split: train
      first: "{x} plays the violin and {y} plays the flute."
      second: "{x} plays the violin and {y} the flute."
      fillers:
        - {x: Clara, y: David}
        - {x: Yusuf, y: Emma}
        - {x: Nina, y: Paul}
    - split: train
      first: "We ordered five {x} chairs and two {y} chairs."
      second: "We ordered two {y} chairs and five {x} ones."
      fillers:
        - {x: red, y: blue}
        - {x: wooden, y: plastic}
        - {x: large, y: small}
    - split: validation
      first: "{x} wanted to leave early, but {y} did not want to leave early."
      second: "{x} wanted to leave early, but {y} did not want to."
      fillers:
        - {x: Hannah, y: Tom}
        - {x: Ali, y: Grace}
    - split: test
      first: "The {x} has been repaired, and the {y} will be repaired soon."
      second: "The {x} has been repaired, and the {y} will be soon."
      fillers:
        - {x: roof, y: fence}
        - {x: lift, y: staircase}
    - split: test
      first: "Nine people voted for {x} and four people voted for {y}."
      second: "Four people voted for {y} and nine for {x}."
      fillers:
        - {x: Maria, y: Sam}
        - {x: Daniel, y: Priya}
  punctuation:
    - split: train
      first: "The final score was {x} 3, {y} 1."
      second: "The final score was: {x} – 3; {y} – 1."
      fillers:
        - {x: Teachers, y: Students}
        - {x: Lions, y: Tigers}
        - {x: North, y: South}
    - split: train
      first: "The {x} is upstairs; the {y} is downstairs."
      second: "The {y} is downstairs. The {x} is upstairs."
      fillers:
        - {x: kitchen, y: bedroom}
        - {x: office, y: workshop}
        - {x: gym, y: laundry}
    - split: validation
      first: "{x}, our treasurer, thanked {y}, our secretary."
      second: "{x} (our treasurer) thanked {y} (our secretary)."
      fillers:
        - {x: Ruth, y: Ivan}
        - {x: Karim, y: Alice}
    - split: test
      first: "<“{p},” said {q}, “is hiding something.”|{p} said, “{q} is hiding something.”>"
      second: "<‘{p}’ – said {q} – ‘is hiding something.’|{p} said: ‘{q} is hiding something.’>"
      fillers:
        - {p: Laura, q: Ben}
        - {p: Henry, q: Sofia}
    - split: test
      first: "Bring pens, paper and {x}; leave the {y} at home."
      second: "Bring pens, paper, and {x} – leave the {y} at home!"
      fillers:
        - {x: rulers, y: books}
        - {x: scissors, y: crayons}
  emphasis:
    - split: train
      first: "{x} apologised to {y} after the argument."
      second: "{x} did apologise to {y} after the argument."
      fillers:
        - {x: Oliver, y: Mina}
        - {x: Julia, y: Hassan}
        - {x: Leo, y: Sarah}
    - split: train
      first: "The {x} is heavier than the {y}."
      second: "The {y} really is lighter than the {x}."
      fillers:
        - {x: suitcase, y: backpack}
        - {x: table, y: sofa}
        - {x: printer, y: monitor}
    - split: validation
      first: "You must wash the {x} before you cut the {y}."
      second: "Before you cut the {y}, you absolutely must wash the {x}."
      fillers:
        - {x: carrots, y: potatoes}
        - {x: apples, y: pears}
    - split: test
      first: "The {x} opens today, and the {y} opens next week."
      second: "The {x} opens this very day, and the {y} opens next week."
      fillers:
        - {x: museum, y: theatre}
        - {x: bakery, y: pharmacy}
    - split: test
      first: "{x} painted the portrait that {y} bought."
      second: "The portrait that {y} bought was indeed painted by {x}."
      fillers:
        - {x: Helen, y: Marco}
        - {x: Amir, y: Chloe}
  abbreviation:
    - split: train
      first: "The shipment is on its way to the {p}."
      second: "The shipment is on its way to the {q}."
      fillers:
        - {p: "<United Kingdom|United States>", q: "<UK|US>"}
        - {p: "<European Union|United Arab Emirates>", q: "<EU|UAE>"}
        - {p: "<Democratic Republic of the Congo|Central African Republic>", q: "<DRC|CAR>"}
    - split: train
      first: "The clinic has moved from {x} Street to {y} Avenue."
      second: "The clinic has moved to {y} Ave. from {x} St."
      fillers:
        - {x: Oak, y: Maple}
        - {x: Park, y: Lake}
        - {x: Hill, y: Church}
    - split: validation
      first: "My cousin has a degree in {p}."
      second: "My cousin has a degree in {q}."
      fillers:
        - {p: "<information technology|physical education>", q: "<IT|PE>"}
        - {p: "<artificial intelligence|public relations>", q: "<AI|PR>"}
    - split: test
      first: "The report was funded by the {p}."
      second: "The report was funded by the {q}."
      fillers:
        - {p: "<World Health Organization|World Trade Organization>", q: "<WHO|WTO>"}
        - {p: "<International Monetary Fund|International Labour Organization>", q: "<IMF|ILO>"}
    - split: test
      first: "The chief executive officer is {x}, and the chief financial officer is {y}."
      second: "The CFO is {y}, and the CEO is {x}."
      fillers:
        - {x: Diana, y: Robert}
        - {x: Tariq, y: Megan}
  numbers:
    - split: train
      first: "The storm damaged {p} houses in the village."
      second: "The storm damaged {q} houses in the village."
      fillers:
        - {p: "<15|50>", q: "<fifteen|fifty>"}
        - {p: "<13|30>", q: "<thirteen|thirty>"}
        - {p: "<27|72>", q: "<twenty-seven|seventy-two>"}
    - split: train
      first: "The video has been watched {p} times."
      second: "The video has been viewed {q} million times."
      fillers:
        - {p: "<2,500,000|25,000,000>", q: "<2.5|25>"}
        - {p: "<1,200,000|2,100,000>", q: "<1.2|2.1>"}
        - {p: "<7,000,000|70,000,000>", q: "<7|70>"}
    - split: validation
      first: "The farmer packed {p} eggs into the crate."
      second: "The farmer packed {q} dozen eggs into the crate."
      fillers:
        - {p: "<24|36>", q: "<two|three>"}
        - {p: "<60|48>", q: "<five|four>"}
    - split: test
      first: "Exactly {p} of the seats were empty."
      second: "Exactly {q} of the seats were empty."
      fillers:
        - {p: "<25%|20%>", q: "<one-quarter|one-fifth>"}
        - {p: "<75%|60%>", q: "<three-quarters|three-fifths>"}
    - split: test
      first: "She finished {p} in the marathon."
      second: "She came {q} in the marathon."
      fillers:
        - {p: "<12th|20th>", q: "<twelfth|twentieth>"}
        - {p: "<14th|40th>", q: "<fourteenth|fortieth>"}
  units:
    - split: train
      first: "The footpath is {p} kilometres long."
      second: "The footpath is {q} metres long."
      fillers:
        - {p: "<3|30>", q: "<3,000|30,000>"}
        - {p: "<1.5|15>", q: "<1,500|15,000>"}
        - {p: "<8|0.8>", q: "<8,000|800>"}
    - split: train
      first: "The interview lasted {p} hours."
      second: "The interview went on for {q} minutes."
      fillers:
        - {p: "<2|3>", q: "<120|180>"}
        - {p: "<1.5|2.5>", q: "<90|150>"}
        - {p: "<4|5>", q: "<240|300>"}
    - split: validation
      first: "Pour {p} litres of water into the pot."
      second: "Pour {q} millilitres of water into the pot."
      fillers:
        - {p: "<0.5|5>", q: "<500|5,000>"}
        - {p: "<2|0.2>", q: "<2,000|200>"}
    - split: test
      first: "The parcel weighs {p} <kilograms|grams>."
      second: "The parcel weighs {q}."
      fillers:
        - {p: "4", q: "<4,000 g|0.004 kg>"}
        - {p: "25", q: "<25,000 g|0.025 kg>"}
    - split: test
      first: "The warranty is valid for {p} years."
      second: "The warranty is valid for {q} months."
      fillers:
        - {p: "<two|three>", q: "<24|36>"}
        - {p: "<five|ten>", q: "<60|120>"}
  dates:
    - split: train
      first: "The contract was signed on {p}."
      second: "The contract was signed on {q}."
      fillers:
        - {p: "14 <March|May> 2019", q: "<2019-03-14|2019-05-14>"}
        - {p: "23 <June|July> 2015", q: "<2015-06-23|2015-07-23>"}
        - {p: "<17|27> October 2021", q: "<2021-10-17|2021-10-27>"}
    - split: train
      first: "The school reopens on {p}."
      second: "The school reopens on the {q} day of {r}."
      fillers:
        - {p: "<1|31> January", q: "<first|last>", r: January}
        - {p: "<30|1> April", q: "<last|first>", r: April}
        - {p: "<2|3> September", q: "<second|third>", r: September}
    - split: validation
      first: "The castle was built in the {p} century."
      second: "The castle was built between {q}."
      fillers:
        - {p: "<fifteenth|sixteenth>", q: "<1401 and 1500|1501 and 1600>"}
        - {p: "<twelfth|thirteenth>", q: "<1101 and 1200|1201 and 1300>"}
    - split: test
      first: "Rubbish is collected every {p}."
      second: "Rubbish is collected every week on the day <after|before> {q}."
      fillers:
        - {p: "<Wednesday|Monday>", q: Tuesday}
        - {p: "<Saturday|Thursday>", q: Friday}
    - split: test
      first: "Applications close on {p}."
      second: "The closing date for applications is {q}."
      fillers:
        - {p: "18 <February|December> 2024", q: "<18/02/2024|18/12/2024>"}
        - {p: "25 August <2022|2023>", q: "<25/08/2022|25/08/2023>"}
  negation:
    - split: train
      first: "The {p} <was|was not> present at the hearing."
      second: "The {p} <attended|missed> the hearing."
      fillers:
        - {p: witness}
        - {p: landlord}
        - {p: inspector}
    - split: train
      first: "The water from this {p} <is not|is> safe to drink."
      second: "The water from this {p} is <unsafe|fit> to drink."
      fillers:
        - {p: well}
        - {p: tap}
        - {p: spring}
    - split: validation
      first: "{x} can swim, but {y} cannot."
      second: "{y} is unable to swim, but {x} is able to."
      fillers:
        - {x: Jack, y: Leila}
        - {x: Rosa, y: Victor}
    - split: test
      first: "<Nobody|Somebody> was hurt in the {p}."
      second: "The {p} <did not cause|caused> injury to <anyone|someone>."
      fillers:
        - {p: fire}
        - {p: collision}
    - split: test
      first: "{p} didn't <forget|remember> to lock the gate."
      second: "{p} <remembered|forgot> to lock the gate."
      fillers:
        - {p: Martin}
        - {p: Aisha}
  swapped_roles:
    - split: train
      first: "The {x} chased the {y} across the yard."
      second: "The {y} was chased across the yard by the {x}."
      fillers:
        - {x: dog, y: cat}
        - {x: goose, y: boy}
        - {x: goat, y: girl}
    - split: train
      first: "{x} lent {y} some money."
      second: "{x} gave {y} a loan."
      fillers:
        - {x: Simon, y: Farah}
        - {x: Kate, y: Louis}
        - {x: Noah, y: Irene}
    - split: validation
      first: "{x} sold a bicycle to {y}."
      second: "{y} bought a bicycle from {x}."
      fillers:
        - {x: Adam, y: Zara}
        - {x: Molly, y: Ravi}
    - split: test
      first: "The {x} filed a complaint against the {y}."
      second: "A complaint against the {y} was filed by the {x}."
      fillers:
        - {x: tenant, y: builder}
        - {x: driver, y: passenger}
    - split: test
      first: "{x} teaches {y} chess."
      second: "{x} gives chess lessons to {y}."
      fillers:
        - {x: Elena, y: George}
        - {x: Hugo, y: Nadia}
  swapped_entities:
    - split: train
      first: "The coach leaves {x} at dawn and reaches {y} at noon."
      second: "The coach departs from {x} at dawn and arrives in {y} at noon."
      fillers:
        - {x: Leeds, y: Bristol}
        - {x: Boston, y: Albany}
        - {x: Lyon, y: Geneva}
    - split: train
      first: "{x} had more rain than {y} last month."
      second: "Last month {y} had less rain than {x}."
      fillers:
        - {x: Dublin, y: Glasgow}
        - {x: Sydney, y: Perth}
        - {x: Tokyo, y: Seoul}
    - split: validation
      first: "She was born in {x} and grew up in {y}."
      second: "She grew up in {y}, and her birthplace is {x}."
      fillers:
        - {x: Kenya, y: Canada}
        - {x: Peru, y: Spain}
    - split: test
      first: "The novel was translated from {x} into {y}."
      second: "The novel was rendered from the original {x} into {y}."
      fillers:
        - {x: French, y: German}
        - {x: Arabic, y: Turkish}
    - split: test
      first: "The bank closed its branch in {x} and opened one in {y}."
      second: "The bank opened a branch in {y} and shut the one in {x}."
      fillers:
        - {x: Rome, y: Milan}
        - {x: Dallas, y: Denver}
  unicode:
    - split: train
      first: "{x} sent {y} a postcard from the café."
      respell: decomposed
      fillers:
        - {x: José, y: Zoë}
        - {x: Renée, y: André}
        - {x: Inés, y: Björn}
    - split: train
      first: "The first flight goes from {x} to {y}."
      respell: ligatures
      fillers:
        - {x: Sheffield, y: Paris}
        - {x: Springfield, y: Chicago}
        - {x: Lisbon, y: Vienna}
    - split: validation
      first: "Guests in room {x} should move to room {y}."
      respell: full_width
      fillers:
        - {x: A12, y: B21}
        - {x: C305, y: D503}
    - split: test
      first: "The fiancée prefers {x} to {y}."
      respell: decomposed
      fillers:
        - {x: crêpes, y: éclairs}
        - {x: soufflé, y: pâté}
    - split: test
      first: "The officer filed the {x} and flagged the {y}."
      respell: ligatures
      fillers:
        - {x: certificate, y: affidavit}
        - {x: leaflet, y: profile}
