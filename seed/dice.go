package seed

import (
	"hash/fnv"
	"math/rand/v2"
	"time"
)

const day = 24 * time.Hour

// dice yields choices that depend on its key alone. Each row has its own, so
// that two tables agree about a row without storing the choices, and a demo row
// is the same in a set of any size.
type dice struct{ *rand.Rand }

func diceFor(key string) dice {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key))
	return dice{rand.New(rand.NewPCG(hash.Sum64(), hash.Sum64()))} //nolint:gosec // Repeatable on purpose.
}

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// span returns a whole number of seconds from least to most.
func (d dice) span(least, most time.Duration) time.Duration {
	return (least + time.Duration(d.Int64N(int64(most-least)+1))).Truncate(time.Second)
}

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// some returns n different entries.
func some[T any](d dice, from []T, n int) []T {
	chosen := make([]T, n)
	for i, index := range d.Perm(len(from))[:n] {
		chosen[i] = from[index]
	}
	return chosen
}

// share is one choice of a mix, and its weight.
type share[T any] struct {
	value  T
	weight int
}

func draw[T any](d dice, mix []share[T]) T {
	total := 0
	for _, s := range mix {
		total += s.weight
	}
	roll := d.IntN(total)
	for _, s := range mix[1:] {
		if roll -= s.weight; roll < 0 {
			return s.value
		}
	}
	return mix[0].value
}
