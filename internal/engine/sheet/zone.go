package sheet

import (
	"time"
	_ "time/tzdata" // A slim image or Windows has no time zones of its own.

	"hiregate/fault"
)

// Zone returns the time zone with that name, or UTC for none. Its error names the field.
func Zone(field, name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fault.Input(field, "must be an IANA time zone such as Europe/Berlin")
	}
	return zone, nil
}
