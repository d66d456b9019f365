package store_test

import (
	"fmt"
	"testing"

	"hiregate/internal/testkit/library"
)

func TestASampleOfALargeTableChangesNoResult(t *testing.T) {
	t.Parallel()
	l := library.Open(t)
	// The triggers would take most of the time.
	_, err := l.Owner.Exec(fmt.Sprintf(`ALTER TABLE books DISABLE TRIGGER USER;
		INSERT INTO books (id, branch_id, title, title_words, created_at, updated_at)
		SELECT gen_random_uuid(), '%s', title, array_to_tsvector(string_to_array(title, ' ')), now(), now() FROM generate_series(1, 51000) n,
			concat_ws(' ', CASE WHEN n %% 2 = 0 THEN 'red' ELSE 'blue' END, CASE WHEN n %% 3 = 0 THEN 'sky' END, CASE WHEN n %% 1000 = 0 THEN 'rare' END) title;
		ALTER TABLE books ENABLE TRIGGER USER; ANALYZE books`, l.ID["North"]))
	if err != nil {
		t.Fatal(err)
	}
	for search, count := range map[string]int{"red": 25500, "red sky": 8500, "rare": 51, "red sky rare": 17, "red blue": 0, "dune": 1, "?!": 0} {
		l.As(library.Head).Want(fmt.Sprintf("{ books(filter: {search: %q}) { totalCount } }", search), fmt.Sprintf(`{"books":{"totalCount":%d}}`, count))
	}
	var sampled bool
	err = l.Owner.QueryRow("SELECT ids[1] = ALL(ids) AND cardinality(ids) > 1000 FROM policy.find_books(search_terms('red sky')) ids").Scan(&sampled)
	if err != nil || !sampled {
		t.Errorf("the sample did not settle a common search: %v", err)
	}
}
