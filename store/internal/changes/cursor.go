package changes

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"hiregate/authz"
	"hiregate/fault"
)

// The ids before and after all others.
const (
	firstID = "00000000-0000-0000-0000-000000000000"
	lastID  = "ffffffff-ffff-ffff-ffff-ffffffffffff"
)

// Place is a point in the feed, whose order is by step, by the type's place in the policy, and by id.
type Place struct {
	step int64
	// rank is the index of a type, or pastStep.
	rank int
	id   string
	// listing is set while a new copier is given the rows that there are. The steps after this one follow.
	listing bool
}

const pastStep = 1 << 20

// End is the place after all that the log has.
func (h *Head) End() Place { return Place{step: h.Step, rank: pastStep, id: lastID} }

// Start is the place before the rows that there are.
func (h *Head) Start() Place { return Place{step: h.Step, id: firstID, listing: true} }

func (p Place) compare(o Place) int {
	return cmp.Or(cmp.Compare(p.step, o.step), cmp.Compare(p.rank, o.rank), strings.Compare(p.id, o.id))
}

// nextStep is the first step of which something may follow.
func (p Place) nextStep() int64 {
	if p.listing || p.rank == pastStep {
		return p.step + 1
	}
	return p.step
}

// lastOf is the id after which the rows of one type follow, in the place's own step.
func (p Place) lastOf(rank int) string {
	switch {
	case rank < p.rank:
		return lastID
	case rank > p.rank:
		return firstID
	}
	return p.id
}

// sealed is what a cursor holds. It is encrypted, of one length and never the same twice, because a step
// tells of others' writes and the id may be that of a row that was passed over as hidden.
type sealed struct {
	Step, Time int64
	Type       uint32
	Listing    bool
	ID         [len(firstID)]byte
}

// Cursors writes and reads one viewer's cursors.
type Cursors struct {
	Head *Head
	// since is a time up to which the viewer has all changes, however old the step of their place is.
	since  int64
	types  []*authz.Type
	cipher cipher.AEAD
	owner  []byte
}

// Cursors returns those of the viewer. No other viewer can use them, since their copy would be another.
func (l *Log) Cursors(ctx context.Context, system Query, v *authz.Viewer) (*Cursors, error) {
	h, err := l.head(ctx, system)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(h.key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Cursors{h, h.now.UnixMicro(), l.policy.Types, aead, []byte(v.ID() + "|" + v.Confinement)}, err
}

// Seal returns the cursor of a place.
func (c *Cursors) Seal(p Place) string {
	s := sealed{Step: p.step, Time: max(p.step, c.since), Listing: p.listing}
	if p == c.Head.End() {
		s.Time = max(p.step, c.Head.now.UnixMicro())
	}
	if copy(s.ID[:], p.id); p.rank != pastStep {
		s.Type = typeSum(c.types[p.rank])
	}
	plain, _ := binary.Append(nil, binary.BigEndian, s) // Its size is fixed.
	return base64.RawURLEncoding.EncodeToString(c.cipher.Seal(nil, nil, plain, c.owner))
}

// typeSum names a type in a way that outlasts a change to the schema's order.
func typeSum(t *authz.Type) uint32 { return crc32.ChecksumIEEE([]byte(t.Name)) }

// Open returns the place of a cursor, if the log still has all that follows it.
func (c *Cursors) Open(ctx context.Context, system Query, cursor string, retention time.Duration) (Place, error) {
	var s sealed
	plain, err := base64.RawURLEncoding.DecodeString(strings.TrimSpace(cursor))
	if err == nil {
		plain, err = c.cipher.Open(nil, nil, plain, c.owner)
	}
	if err == nil {
		_, err = binary.Decode(plain, binary.BigEndian, &s)
	}
	if err != nil {
		return Place{}, fault.Input("after", "is not a cursor that the change feed gave to this viewer")
	}
	p := Place{step: s.Step, rank: pastStep, id: string(s.ID[:]), listing: s.Listing}
	if s.Type != 0 {
		p.rank = slices.IndexFunc(c.types, func(t *authz.Type) bool { return typeSum(t) == s.Type })
	}
	if p.rank < 0 || c.Head.now.Sub(time.UnixMicro(s.Time)) > retention || p.nextStep() <= c.Head.horizon {
		return p, expired("is older than the retention of the change log, which is %s", retention)
	}
	c.since = s.Time
	known := p.step == c.Head.horizon || p.step == c.Head.Step
	if !known {
		err = system.scan(ctx, "SELECT true FROM change_log WHERE step = $1 LIMIT 1", []any{p.step}, &known)
	}
	if err == nil && !known {
		err = expired("is from a time that the database has lost, as when it is restored from a backup")
	}
	return p, err
}

func expired(format string, args ...any) error {
	err := fault.Input("after", format+": start again without it, and drop what is not listed then", args...)
	err.Reason = fault.CursorExpired
	return err
}

// OfCreation returns the cursor just after the step that created a row, or at the end if the log has no such step.
func (c *Cursors) OfCreation(ctx context.Context, system Query, t *authz.Type, id string) (string, error) {
	p := c.Head.End()
	err := system.scan(ctx, "SELECT step FROM change_log WHERE row_id = $1 AND relation = $2 AND decides AND op = 'INSERT' AND step <= $3",
		[]any{id, t.Table, p.step}, &p.step)
	return c.Seal(p), err
}
