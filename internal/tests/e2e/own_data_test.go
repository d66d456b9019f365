package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"hiregate/fault"
	"hiregate/internal/testkit/apitest"
)

const exportMyData = `mutation { exportMyData { url expiresAt } }`

// archiveAt follows a link as a browser does.
func archiveAt(t *testing.T, s *apitest.Server, link apitest.JSON) (read func(name string) string) {
	t.Helper()
	r := s.Fetch(link)
	archive, err := zip.NewReader(strings.NewReader(r.Body), int64(len(r.Body)))
	if err != nil || r.Header.Get("Content-Type") != "application/zip" {
		t.Fatalf("%v: %d %.300s", err, r.Status, r.Body)
	}
	return func(name string) string {
		content, _ := fs.ReadFile(archive, name)
		return string(content)
	}
}

func TestAPersonsOwnExportHoldsWhatTheyMayRead(t *testing.T) {
	t.Parallel()
	apitest.EachLayer(t, func(t *testing.T, s *apitest.Server) {
		me := s.As(hiddenSeeker)
		profile := me.Do(`{ viewer { candidate { id } } }`).Get("viewer.candidate.id").String()
		resume := "%PDF-1.4\n" + strings.Repeat("My own résumé. ", 40_000)
		me.Write(apitest.Update("Candidate", profile, `resumeId: %q, summary: "<b>Tom & \"Jerry\"</b>"`, me.Upload(`c:v?.pdf`, resume)))
		s.Exec("UPDATE interviews SET feedback = 'Behind their back'")
		s.Exec("UPDATE applications SET rating = 2")
		s.Exec("UPDATE inquiries SET email = $1", hiddenSeeker)

		read := archiveAt(t, s, me.Do(exportMyData).Get("exportMyData.url"))
		rows := func(name string) (rows apitest.JSON) {
			_ = json.Unmarshal([]byte(read(name+".json")), &rows)
			return rows
		}
		for _, name := range []string{"Application", "Interview", "Offer", "StageChange", "Notification"} {
			own := me.Do(fmt.Sprintf(`{ list: %s(first: 100) { nodes { id } } }`, apitest.ListField(name))).Get("list.nodes").Each("id")
			apitest.SameSet(t, name, own, rows(name).Each("id"))
		}
		apitest.Equal(t, "the account", rows("User").Each("email"), []string{hiddenSeeker})
		apitest.Equal(t, "the summary", rows("Candidate").Each("summary"), []string{`<b>Tom & "Jerry"</b>`})
		apitest.Equal(t, "the résumé", read(rows("Candidate").Get("0.resume.path").String()) == resume, true)
		apitest.Equal(t, "a job is named", rows("Application").Get("0.job.title").IsNull(), false)
		apitest.Equal(t, "what is the employer's", []string{
			rows("Application").Get("0.rating").String(), rows("Interview").Get("0.feedback").String(), rows("Interview").Get("0.createdBy").String(),
			rows("Interview").Get("0.interviewers").String(), read("Inquiry.json"), read("AuditEvent.json"),
		}, []string{"null", "null", "null", "[]", "", ""})
		apitest.Equal(t, "the manifest", rows("export").Get("counts.Interview").Int() > 0, true)
	})
}

func TestALinkToOwnDataEndsWithItsSessionOrTheNextLink(t *testing.T) {
	t.Parallel()
	s := apitest.Demo(t)
	s.Guest().Refused(fault.Unauthenticated, exportMyData)
	me := s.As(seeker)
	first := me.Do(exportMyData).Get("exportMyData.url")
	second := me.Do(exportMyData).Get("exportMyData.url")
	token, _, _ := strings.Cut(strings.TrimPrefix(second.String(), "/exports/my-data.zip?link="), ".")
	status := func(link string) int { return s.Guest().Send(http.MethodGet, link, nil).Status }
	apitest.Equal(t, "the links", []int{
		status(first.String()), status(second.String()), status("/exports/my-data.zip?link=" + token), status("/exports/my-data.zip"),
	}, []int{403, 200, 403, 403})
	s.Guest().Refused(fault.NotFound, `mutation($token: String!) { resetPassword(token: $token, newPassword: "a long enough one") }`,
		apitest.Vars{"token": strings.TrimPrefix(second.String(), "/exports/my-data.zip?link=")})
	me.Do(`mutation { signOut }`)
	apitest.Equal(t, "after signing out", status(second.String()), 401)

	third := s.As(hiddenSeeker).Do(exportMyData).Get("exportMyData.url")
	s.Exec("UPDATE account_request_tokens SET lapses_at = now()")
	apitest.Equal(t, "once it has lapsed", status(third.String()), 403)
}
