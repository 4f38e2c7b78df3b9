# The starter study's items, written by a language model.
# In a sentence, | separates regions, * marks the critical word, and {text} is in the unambiguous form only.
# A span question is followed by its answers, which are also accepted without their article.
# The correct answer is No to a misreading question, and Yes to a simple one.

1:
  NP/S:
    sentence: The detective|believed{ that}|the waiter|*was lying|about the missing ring.
    entities: [detective, waiter]
    critical_subject: ["Who was lying?", the waiter]
    other_noun: ["Who believed something?", The detective]
    misreading: Did the detective believe the waiter?
    simple: Was the waiter lying?
  NP/Z:
    sentence: While the detective|shaved{,}|the suspect|*slipped out|of the hotel.
    entities: [detective, suspect]
    critical_subject: ["Who slipped out?", the suspect]
    other_noun: ["Who shaved?", the detective]
    misreading: Did the detective shave the suspect?
    simple: Did the suspect slip out of the hotel?
  MV/RR:
    sentence: The detective|{who was }handed|the photograph|*recognised the waiter|almost at once.
    entities: [detective, waiter]
    critical_subject: ["Who recognised the waiter?", The detective, "The detective {who was }handed the photograph"]
    other_noun: ["Who was recognised?", the waiter]
    misreading: Did the detective hand someone the photograph?
    simple: Did the detective recognise the waiter?

2:
  NP/S:
    sentence: The hikers|found{ that}|the cabin|*had vanished|in the spring flood.
    entities: [hikers, cabin]
    critical_subject: ["What had vanished?", the cabin]
    other_noun: ["Who found something out?", The hikers]
    misreading: Did the hikers find the cabin?
    simple: Had the cabin vanished?
  NP/Z:
    sentence: While the hikers|ate{,}|the fish|*swam around|in the lake.
    entities: [hikers, fish]
    critical_subject: ["What swam around?", the fish]
    other_noun: ["Who ate?", the hikers]
    misreading: Did the hikers eat the fish?
    simple: Did the fish swim in the lake?
  MV/RR:
    sentence: The hikers|{who were }offered|a ride|*thanked the ranger|many times over.
    entities: [hikers, ranger]
    critical_subject: ["Who thanked the ranger?", The hikers, "The hikers {who were }offered a ride"]
    other_noun: ["Who was thanked?", the ranger]
    misreading: Did the hikers offer someone a ride?
    simple: Did the hikers thank the ranger?

3:
  NP/S:
    sentence: The neighbours|heard{ that}|the violinist|*had given up|music years ago.
    entities: [neighbours, violinist]
    critical_subject: ["Who had given up music?", the violinist]
    other_noun: ["Who heard something?", The neighbours]
    misreading: Did the neighbours hear the violinist?
    simple: Had the violinist given up music?
  NP/Z:
    sentence: While the neighbours|hunted{,}|the rabbit|*slept soundly|in its hutch.
    entities: [neighbours, rabbit]
    critical_subject: ["What slept soundly?", the rabbit]
    other_noun: ["Who hunted?", the neighbours]
    misreading: Did the neighbours hunt the rabbit?
    simple: Did the rabbit sleep?
  MV/RR:
    sentence: The neighbours|{who were }sent|an invitation|*ignored the violinist|all evening long.
    entities: [neighbours, violinist]
    critical_subject: ["Who ignored the violinist?", The neighbours, "The neighbours {who were }sent an invitation"]
    other_noun: ["Who was ignored?", the violinist]
    misreading: Did the neighbours send someone an invitation?
    simple: Did the neighbours ignore the violinist?

4:
  NP/S:
    sentence: The farmer|saw{ that}|the goats|*had disappeared|without a trace.
    entities: [farmer, goats]
    critical_subject: ["What had disappeared?", the goats]
    other_noun: ["Who saw something?", The farmer]
    misreading: Did the farmer see the goats?
    simple: Had the goats disappeared?
  NP/Z:
    sentence: While the farmer|washed{,}|the pig|*rolled around|in the mud.
    entities: [farmer, pig]
    critical_subject: ["What rolled around?", the pig]
    other_noun: ["Who washed?", the farmer]
    misreading: Did the farmer wash the pig?
    simple: Did the pig roll in the mud?
  MV/RR:
    sentence: The farmer|{who was }sold|the tractor|*blamed the dealer|for the accident.
    entities: [farmer, dealer]
    critical_subject: ["Who blamed the dealer?", The farmer, "The farmer {who was }sold the tractor"]
    other_noun: ["Who was blamed?", the dealer]
    misreading: Did the farmer sell the tractor?
    simple: Did the farmer blame the dealer?

5:
  NP/S:
    sentence: The editor|accepted{ that}|the novel|*was too dull|for any publisher.
    entities: [editor, novel]
    critical_subject: ["What was too dull?", the novel]
    other_noun: ["Who accepted something?", The editor]
    misreading: Did the editor accept the novel?
    simple: Was the novel dull?
  NP/Z:
    sentence: While the editor|read{,}|the manuscript|*lay unopened|in a drawer.
    entities: [editor, manuscript]
    critical_subject: ["What lay unopened?", the manuscript]
    other_noun: ["Who read?", the editor]
    misreading: Did the editor read the manuscript?
    simple: Did the manuscript lie in a drawer?
  MV/RR:
    sentence: The editor|{who was }promised|the story|*phoned the reporter|twice a day.
    entities: [editor, reporter]
    critical_subject: ["Who phoned the reporter?", The editor, "The editor {who was }promised the story"]
    other_noun: ["Who was phoned?", the reporter]
    misreading: Did the editor promise someone the story?
    simple: Did the editor phone the reporter?

6:
  NP/S:
    sentence: The nurse|understood{ that}|the patient|*was speaking|an unknown language.
    entities: [nurse, patient]
    critical_subject: ["Who was speaking?", the patient]
    other_noun: ["Who understood something?", The nurse]
    misreading: Did the nurse understand the patient?
    simple: Was the patient speaking?
  NP/Z:
    sentence: As the nurse|dressed{,}|the patient|*waited outside|in the corridor.
    entities: [nurse, patient]
    critical_subject: ["Who waited outside?", the patient]
    other_noun: ["Who dressed?", the nurse]
    misreading: Did the nurse dress the patient?
    simple: Did the patient wait in the corridor?
  MV/RR:
    sentence: The nurse|{who was }brought|the flowers|*hugged the patient|with great care.
    entities: [nurse, patient]
    critical_subject: ["Who hugged the patient?", The nurse, "The nurse {who was }brought the flowers"]
    other_noun: ["Who was hugged?", the patient]
    misreading: Did the nurse bring the flowers?
    simple: Did the nurse hug the patient?

7:
  NP/S:
    sentence: The landlord|knew{ that}|the visitor|*was a stranger|to the whole village.
    entities: [landlord, visitor]
    critical_subject: ["Who was a stranger?", the visitor]
    other_noun: ["Who knew something?", The landlord]
    misreading: Did the landlord know the visitor?
    simple: Was the visitor a stranger?
  NP/Z:
    sentence: While the landlord|drank{,}|the wine|*stayed locked|in the cellar.
    entities: [landlord, wine]
    critical_subject: ["What stayed locked in the cellar?", the wine]
    other_noun: ["Who drank?", the landlord]
    misreading: Did the landlord drink the wine?
    simple: Did the wine stay in the cellar?
  MV/RR:
    sentence: The landlord|{who was }paid|the deposit|*welcomed the tenant|with a smile.
    entities: [landlord, tenant]
    critical_subject: ["Who welcomed the tenant?", The landlord, "The landlord {who was }paid the deposit"]
    other_noun: ["Who was welcomed?", the tenant]
    misreading: Did the landlord pay the deposit?
    simple: Did the landlord welcome the tenant?

8:
  NP/S:
    sentence: The captain|discovered{ that}|the island|*existed only|on old maps.
    entities: [captain, island]
    critical_subject: ["What existed only on old maps?", the island]
    other_noun: ["Who discovered something?", The captain]
    misreading: Did the captain discover the island?
    simple: Was the island on old maps?
  NP/Z:
    sentence: As the captain|steered{,}|the lifeboat|*drifted away|with nobody aboard.
    entities: [captain, lifeboat]
    critical_subject: ["What drifted away?", the lifeboat]
    other_noun: ["Who steered?", the captain]
    misreading: Did the captain steer the lifeboat?
    simple: Did the lifeboat drift away?
  MV/RR:
    sentence: The captain|{who was }served|the lobster|*praised the cook|after the meal.
    entities: [captain, cook]
    critical_subject: ["Who praised the cook?", The captain, "The captain {who was }served the lobster"]
    other_noun: ["Who was praised?", the cook]
    misreading: Did the captain serve the lobster?
    simple: Did the captain praise the cook?

9:
  NP/S:
    sentence: The teacher|read{ that}|the diary|*had burned|a century earlier.
    entities: [teacher, diary]
    critical_subject: ["What had burned?", the diary]
    other_noun: ["Who read something?", The teacher]
    misreading: Did the teacher read the diary?
    simple: Had the diary burned?
  NP/Z:
    sentence: Whenever the teacher|hid{,}|the children|*searched for her|all over the playground.
    entities: [teacher, children]
    critical_subject: ["Who searched?", the children]
    other_noun: ["Who hid?", the teacher]
    misreading: Did the teacher hide the children?
    simple: Did the children search the playground?
  MV/RR:
    sentence: The teacher|{who was }asked|the question|*scolded the pupil|for the interruption.
    entities: [teacher, pupil]
    critical_subject: ["Who scolded the pupil?", The teacher, "The teacher {who was }asked the question"]
    other_noun: ["Who was scolded?", the pupil]
    misreading: Did the teacher ask the question?
    simple: Did the teacher scold the pupil?

10:
  NP/S:
    sentence: The mayor|announced{ that}|the winner|*would remain|anonymous for good.
    entities: [mayor, winner]
    critical_subject: ["Who would remain anonymous?", the winner]
    other_noun: ["Who announced something?", The mayor]
    misreading: Did the mayor announce the winner?
    simple: Would the winner remain anonymous?
  NP/Z:
    sentence: After the mayor|woke{,}|the baby|*slept on|for another two hours.
    entities: [mayor, baby]
    critical_subject: ["Who slept on?", the baby]
    other_noun: ["Who woke?", the mayor]
    misreading: Did the mayor wake the baby?
    simple: Did the baby sleep on?
  MV/RR:
    sentence: The mayor|{who was }denied|the funding|*criticised the governor|on the radio.
    entities: [mayor, governor]
    critical_subject: ["Who criticised the governor?", The mayor, "The mayor {who was }denied the funding"]
    other_noun: ["Who was criticised?", the governor]
    misreading: Did the mayor deny someone the funding?
    simple: Did the mayor criticise the governor?

11:
  NP/S:
    sentence: The mechanic|guaranteed{ that}|the engine|*would fail|within a week.
    entities: [mechanic, engine]
    critical_subject: ["What would fail?", the engine]
    other_noun: ["Who guaranteed something?", The mechanic]
    misreading: Did the mechanic guarantee the engine?
    simple: Was the engine expected to fail?
  NP/Z:
    sentence: While the mechanic|drove{,}|the truck|*stood empty|in the garage.
    entities: [mechanic, truck]
    critical_subject: ["What stood empty?", the truck]
    other_noun: ["Who drove?", the mechanic]
    misreading: Did the mechanic drive the truck?
    simple: Did the truck stand in the garage?
  MV/RR:
    sentence: The mechanic|{who was }lent|the money|*repaid the banker|within six months.
    entities: [mechanic, banker]
    critical_subject: ["Who repaid the banker?", The mechanic, "The mechanic {who was }lent the money"]
    other_noun: ["Who was repaid?", the banker]
    misreading: Did the mechanic lend someone the money?
    simple: Did the mechanic repay the banker?

12:
  NP/S:
    sentence: The chef|recommended{ that}|the soup|*should be poured|down the drain.
    entities: [chef, soup]
    critical_subject: ["What should be poured down the drain?", the soup]
    other_noun: ["Who recommended something?", The chef]
    misreading: Did the chef recommend the soup?
    simple: Did the chef want the soup poured away?
  NP/Z:
    sentence: While the chef|cooked{,}|the crab|*crawled out|of the kitchen.
    entities: [chef, crab]
    critical_subject: ["What crawled out?", the crab]
    other_noun: ["Who cooked?", the chef]
    misreading: Did the chef cook the crab?
    simple: Did the crab crawl out of the kitchen?
  MV/RR:
    sentence: The chef|{who was }taught|the recipe|*impressed the critic|on opening night.
    entities: [chef, critic]
    critical_subject: ["Who impressed the critic?", The chef, "The chef {who was }taught the recipe"]
    other_noun: ["Who was impressed?", the critic]
    misreading: Did the chef teach someone the recipe?
    simple: Did the chef impress the critic?
