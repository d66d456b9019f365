package isolation

// addReads gives each admin a record about themselves and one about someone else, and the platform one of its own.
func (w *world) addReads() {
	for _, seat := range w.rows["EmployerMember"] {
		if seat.is("accessLevel", "ADMIN") {
			for _, person := range []*row{seat.ref("user"), w.any("User")} {
				w.add("ReadEvent").to("employer", seat.ref("employer")).to("reader", w.any("User")).to("person", person)
			}
		}
	}
	w.add("ReadEvent").to("reader", w.any("User"))
}
