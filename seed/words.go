package seed

import (
	"fmt"
	"math"
	"strings"
)

var (
	// The two lengths share no factor, so every pairing comes up before one repeats.
	firstNames = strings.Fields(`Amara Jonas Mei Rafael Ingrid Tariq Sofia Kenji Leila Owen Chiara Mateo Noor Felix Yara Dmitri
		Hana Callum Zainab Luca Freya Arjun Elena Kwame Maren Tomás Aisha Henrik Camille Idris Naomi Viktor Lucía Samir Greta
		Emeka Isla Ravi Astrid Diego Thandi Marek Yuki Elias Farah Connor Anika`)
	lastNames = strings.Fields(`Okafor Lindqvist Tanaka Moreira Halvorsen Rahman Castellano Whitfield Nasser Brennan Kowalczyk
		Delgado Haddad Vogel Mensah Petrov Sato Fairbairn Qureshi Bianchi Eriksen Malhotra Vasquez Boateng Dekker Navarro Diallo
		Strand Laurent Osei Feldman Novak Serrano Khalil Brandt Adeyemi Sinclair Iyer Nyström Fuentes Dlamini Zielinski Hayashi
		Marlowe Aziz O'Rourke Banerjee Thibault Nguyen Ashworth Park Oyelaran Weiss`)

	companyStarts = strings.Fields(`Amber Birch Cinder Dun Elm Flint Glen Hazel Ivy Juniper Kestrel Linden Marsh North Oak Pine
		Quarry Rowan Slate Thorn Umber Vale Wren Yarrow Ash Bracken Cobalt Drift Ember Fox Granite`)
	companyEnds = strings.Fields(`field gate haven ridge brook crest ford holm wick stead mont bourne dale port worth shaw
		combe leigh moor well bridge cliff croft fell hurst lake mead ness point reach side ton view`)
)

// staffNames is where the names of staff begin, well clear of the demo's candidates.
const staffNames = 1000

func personName(n int) string {
	return firstNames[n%len(firstNames)] + " " + lastNames[n%len(lastNames)]
}

func companyName(n int) string {
	return companyStarts[n%len(companyStarts)] + companyEnds[n%len(companyEnds)]
}

// phone returns a number from the range that is set aside for fiction.
func phone(d dice) string {
	return fmt.Sprintf("+1 %s-555-01%02d", pick(d, []string{"202", "206", "303", "312", "416", "512", "617"}), d.IntN(100))
}

type city struct {
	name, currency string
	// rate is the local pay for what earns one dollar in the trades' tables.
	rate    float64
	monthly bool
}

var cities = []city{
	{"Seattle", "USD", 1.1, false},
	{"Rotterdam", "EUR", 0.75, true},
	{"London", "GBP", 0.65, false},
	{"Pittsburgh", "USD", 0.95, false},
	{"Toronto", "CAD", 1.1, false},
	{"Chicago", "USD", 1, false},
	{"Boston", "USD", 1.1, false},
	{"Lisbon", "EUR", 0.5, true},
	{"Denver", "USD", 1, false},
	{"Berlin", "EUR", 0.75, true},
	{"Austin", "USD", 1, false},
}

// pay returns a percentage of what a position earns in the city, rounded as an
// advertisement would round it.
func (c *city) pay(t *trade, p position, percent int) (amount float64, period string) {
	yearly := float64(p.pay*10*percent) * c.rate
	round := func(value, unit float64) float64 { return math.Round(value/unit) * unit }
	switch {
	case t.hourly:
		return round(yearly/2080, 0.25), "HOURLY"
	case c.monthly:
		return round(yearly/12, 50), "MONTHLY"
	default:
		return round(yearly, 1000), "YEARLY"
	}
}

var (
	perks = []string{
		"We offer a yearly learning budget and thirty days of leave.",
		"Schedules are agreed a month ahead, and overtime is paid.",
		"You will have a mentor for your first six months.",
		"Pay is reviewed twice a year against published bands.",
	}
	letterOpenings = []string{
		"I would like to apply for the %s role at %s.",
		"Your opening for a new %s caught my eye, as I have followed %s for some time.",
		"A former colleague suggested that I apply for the %s position at %s.",
	}
	letterClosings = []string{
		"I would welcome a conversation.", "I can start within a month.", "Thank you for your time.", "References are available on request.",
	}
	feedbackByRating = map[int]string{
		3: "Solid on the basics. Needed prompting on the harder scenario.",
		4: "Clear, specific examples and good questions. Recommend moving on.",
		5: "The strongest conversation of this search. Move quickly.",
	}
	offerNotes = []string{
		"Has a competing offer; there is room for another 3%.",
		"Top of the band, agreed with finance.",
		"Asked for a later start. The team can wait.",
	}
)

func coverLetter(d dice, j *job, t *trade) string {
	return fmt.Sprintf(pick(d, letterOpenings), j.position.title, j.employer.name) +
		" In my current role I " + pick(d, t.duties) + ". " + pick(d, letterClosings)
}
