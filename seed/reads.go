package seed

import (
	"time"

	"github.com/lib/pq"
)

// The log has a look at each demo applicant who has been screened, and an export by each of the first two employers' keys.
var readEvents = table{
	"read_events", "id, employer_id, reader_id, api_key_id, api_key_name, person_id, kind, subject_type, subject_id, shown_fields" + stamped,
	func(w *world, out *sink) {
		for _, a := range w.demo {
			if e := a.job.employer; a.moves() > 0 && a.history(1).to == screening {
				out.row(once(a.history(1).at.Add(time.Minute), nil), ID("readEvent", a.key()), e.id, e.hirer(), nil, nil, a.candidate.user,
					"VIEW", "Candidate", a.candidate.id, pq.Array([]string{"email", "phone"}))
			}
		}
		for _, e := range w.employers[:2] {
			out.row(once(w.ago(7*time.Hour), nil), ID("readEvent", e.key), e.id, nil, ID("apiKey", e.key+"/sync"), syncKey, nil, "EXPORT", "Offer", nil, "{}")
		}
	},
}
