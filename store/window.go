package store

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"hiregate/authz"
	"hiregate/fault"
)

// The sizes of a page.
const (
	DefaultPageSize = 25
	MaxPageSize     = 100
)

var storedNumber = regexp.MustCompile(`^-?\d{1,30}(\.\d{1,30})?$`)

// window is the part of an ordered list that a page shows.
type window struct {
	key        *slot
	descending bool
	size       int
	// backward takes the rows at the end, for `last`.
	backward      bool
	after, before *position
}

// position is a row's place in an order: its key as the viewer sees it, and its id to break ties.
type position struct {
	Order string  `json:"o"`
	Key   *string `json:"k"`
	ID    string  `json:"i"`
}

// pageSize checks first for a page that is no list of stored rows.
func pageSize(first *int, least, usual int) (int, error) {
	if first == nil {
		return usual, nil
	}
	if *first < least || *first > MaxPageSize {
		return 0, fault.Input("first", "must be from %d to %d", least, MaxPageSize)
	}
	return *first, nil
}

func (t *table) window(q Query) (*window, error) {
	w := &window{key: t.slots[t.Sorts[0]], descending: t.Descending, size: DefaultPageSize, backward: q.Last != nil}
	if order := q.OrderBy.entries(); order != nil {
		i := slices.IndexFunc(t.Sorts, func(f *authz.Field) bool { return SortName(f) == order["field"].text() })
		direction := order["direction"].text()
		if i < 0 || !slices.Contains([]string{"", "ASC", "DESC"}, direction) {
			return nil, fault.Input("orderBy", "is not an order of %s", t.Name)
		}
		w.key, w.descending = t.slots[t.Sorts[i]], direction == "DESC"
	}
	size, name := q.First, "first"
	if w.backward {
		size, name = q.Last, "last"
	}
	switch {
	case q.First != nil && q.Last != nil:
		return nil, fault.Input("last", "cannot be given with first")
	case size != nil && (*size < 0 || *size > MaxPageSize):
		return nil, fault.Input(name, "must be from 0 to %d", MaxPageSize)
	case size != nil:
		w.size = *size
	case q.Before != nil && q.After == nil:
		w.backward = true
	}
	var err error
	if w.after, err = w.decode(q.After); err != nil {
		return nil, fault.Input("after", "%v", err)
	}
	if w.before, err = w.decode(q.Before); err != nil {
		return nil, fault.Input("before", "%v", err)
	}
	return w, nil
}

func (w *window) name() string { return w.key.String() + direction(w.descending) }

func (w *window) cursor(r Record) string {
	p := position{Order: w.name(), ID: r.Base().ID}
	if key := w.key.get(r); !key.null {
		p.Key = &key.items[0]
	}
	encoded, _ := json.Marshal(p) // Strings always marshal.
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// decode needs no signature: a forged cursor only picks a place among rows and values that the viewer sees.
func (w *window) decode(cursor *string) (*position, error) {
	if cursor == nil {
		return nil, nil
	}
	invalid := errors.New("is not a cursor of this list")
	var p position
	raw, err := base64.RawURLEncoding.DecodeString(*cursor)
	if err != nil || json.Unmarshal(raw, &p) != nil {
		return nil, invalid
	}
	if p.Order != w.name() {
		return nil, errors.New("is a cursor of another list or order")
	}
	if p.ID, err = parseID(p.ID); err != nil {
		return nil, invalid
	}
	if p.Key != nil {
		if *p.Key, err = w.parseKey(*p.Key); err != nil {
			return nil, invalid
		}
	}
	return &p, nil
}

// parseKey lets a generated amount be longer than an input may be, since it can be a multiple of one.
func (w *window) parseKey(text string) (string, error) {
	if w.key.generated && w.key.Scalar == "Decimal" && storedNumber.MatchString(text) {
		return text, nil
	}
	return w.key.parse(text)
}

// collated makes a text compare alphabetically, whatever the database's locale.
func (w *window) collated(key string) string {
	if w.key.Scalar == "String" {
		return key + " COLLATE alphabetical"
	}
	return key
}

func direction(descending bool) string {
	if descending {
		return " DESC"
	}
	return " ASC"
}

// orderBy is the order in which rows are fetched. Nulls come last in a list, whichever way it runs.
func (w *window) orderBy(key, id string, nullable bool) string {
	way, nulls := direction(w.descending != w.backward), ""
	if nullable && w.backward {
		nulls = " NULLS FIRST"
	} else if nullable {
		nulls = " NULLS LAST"
	}
	return " ORDER BY " + w.collated(key) + way + nulls + ", " + id + way
}

// orderOfValues orders rows that all have a value. Where the column can be null, it spells each direction as one
// index has it: (column DESC NULLS LAST, id DESC).
func (w *window) orderOfValues(column string) string {
	descending, nulls := w.descending != w.backward, ""
	if !w.key.Required {
		nulls = map[bool]string{true: " NULLS LAST", false: " NULLS FIRST"}[descending]
	}
	return " ORDER BY " + w.collated(column) + direction(descending) + nulls + ", t.id" + direction(descending)
}

// spans says whether rows with a value, and rows without one, can lie between the cursors.
// A cursor without a key lies beyond all values, and one with a key before all nulls.
func (w *window) spans() (values, nulls bool) {
	return w.after == nil || w.after.Key != nil, w.before == nil || w.before.Key == nil
}

// between is the condition for a row with a value to lie between the cursors.
func (w *window) between(q *authz.SQL, key string) (condition string) {
	if values, _ := w.spans(); !values {
		return " AND false"
	}
	for i, p := range []*position{w.after, w.before} {
		if p != nil && p.Key != nil {
			condition += " AND (" + w.collated(key) + ", t.id)" + w.comparison(i == 0) + "(" + q.Arg(*p.Key, w.key.sqlType()) + ", " + q.Arg(p.ID, "uuid") + ")"
		}
	}
	return condition
}

// betweenNulls is the same for a row without one.
func (w *window) betweenNulls(q *authz.SQL) (condition string) {
	if _, nulls := w.spans(); !nulls {
		return " AND false"
	}
	for i, p := range []*position{w.after, w.before} {
		if p != nil && p.Key == nil {
			condition += " AND t.id" + w.comparison(i == 0) + q.Arg(p.ID, "uuid")
		}
	}
	return condition
}

func (w *window) comparison(later bool) string {
	if later == w.descending {
		return " < "
	}
	return " > "
}

// limit fetches one row more than the page, to learn whether another follows.
func (w *window) limit() string { return " LIMIT " + strconv.Itoa(w.size+1) }
