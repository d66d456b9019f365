package authz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

const (
	// granteeEnum declares the roles and the groups.
	granteeEnum = "Grantee"
	// peopleType is the stored type whose rows are the people who sign in.
	peopleType = "User"
)

var builtInRoles = []Role{Anyone, User, System}

// declareRoles reads the seats, then the roles, then the groups, since each may name those before it.
func (c *compiler) declareRoles() {
	p := c.policy
	p.People = p.Type(peopleType)
	p.addRole(&RoleDefinition{Name: Anyone})
	p.addRole(&RoleDefinition{Name: User, Attribute: "user", AttributeOf: p.People})
	if c.declareReleasedRoles() {
		return
	}
	grantee := c.doc.Definitions.ForName(granteeEnum)
	if p.People == nil {
		c.fail(grantee.Position, granteeEnum, "this file must declare the people who sign in too, as the stored type %s", peopleType)
		return
	}
	if len(grantee.EnumValues) > maxRoles-len(builtInRoles) {
		c.fail(grantee.Position, granteeEnum, "it may have at most %d values", maxRoles-len(builtInRoles))
		return
	}
	c.eachType(c.declareSeat)()
	for _, value := range grantee.EnumValues {
		if len(c.errs) == 0 {
			c.declareGrantee(value)
		}
	}
	if len(c.errs) > 0 {
		return
	}
	p.addRole(&RoleDefinition{Name: System, Operator: true})
	c.checkSeats()
	var order []string
	for _, value := range grantee.EnumValues {
		order = append(order, value.Name)
		if d := (Directive{value.Directives.ForName("group")}); d.Present() {
			c.declareGroup(value.Name, d)
		}
	}
	p.layout = p.layOut(order)
}

func (c *compiler) declareSeat(t *Type) {
	d := t.Directive("seat")
	if !d.Present() {
		return
	}
	end := func(argument string) *Field {
		if d.Text(argument) == "id" {
			return t.Field("id")
		}
		return c.relation(t, d, argument)
	}
	seat := &SeatType{Type: t, Holder: end("holder"), At: end("at")}
	if seat.Holder == nil || seat.At == nil {
		return
	}
	var activeErr, verifiedErr error
	seat.active, activeErr = rowCondition(t, d.Text("while"))
	seat.verified, verifiedErr = rowCondition(t, cmp.Or(d.Text("verified"), "false"))
	switch err := cmp.Or(activeErr, verifiedErr); {
	case err != nil:
		c.failRule(d, t.Name, err)
	case t.Tenant == nil || seat.At.rowType().Tenant == nil:
		c.failRule(d, t.Name, errors.New("a seat is held at a tenant or beneath one, so it and the row that at names each need a tenant"))
	case seat.At != t.Tenant && seat.At.Target != nil && t.Tenant.CopiedFrom != seat.At:
		c.failRule(d, t.Name, fmt.Errorf("the seat must take its tenant from %s: use @controlledByParent, or from in @tenantScoped", seat.At.Name))
	case seat.verified != Never && seat.At.rowType() != c.policy.Tenant:
		c.failRule(d, t.Name, errors.New("verified applies to a seat at the tenant itself"))
	}
	c.policy.Seats = append(c.policy.Seats, seat)
}

// rowType is the type whose id the field holds: its relation's target, or for the id its own.
func (f *Field) rowType() *Type { return cmp.Or(f.Target, f.Owner) }

// rowCondition compiles a condition that says nothing of the viewer, such as those from which the viewer is loaded.
func rowCondition(t *Type, text string) (Expr, error) {
	return scope{rows: map[string]row{"record": {of: t}}}.compile(text)
}

func (c *compiler) declareGrantee(value *ast.EnumValueDefinition) {
	subject, uses := granteeEnum+"."+value.Name, value.Directives.ForNames("role")
	c.checkDirectives(value.Directives, subject, ast.LocationEnumValue, true)
	isGroup, bar := value.Directives.ForName("group") != nil, Directive{value.Directives.ForName("neverWrites")}
	switch builtIn := slices.Contains(builtInRoles, Role(value.Name)); {
	case len(c.errs) > 0:
	case builtIn && (isGroup || len(uses) > 0):
		c.fail(value.Position, subject, "the role is built in, and takes no directive")
	case c.policy.Role(Role(value.Name)) != nil && !builtIn:
		c.fail(value.Position, subject, "it is declared twice")
	case !builtIn && isGroup == (len(uses) > 0):
		c.fail(value.Position, subject, "say who holds it with @role, or what it stands for with @group")
	case len(uses) == 0 && bar.Present():
		c.failRule(bar, subject, errors.New("it stands on a role that @role declares"))
	case len(uses) > 0:
		r := &RoleDefinition{Name: Role(value.Name), neverWrites: bar}
		for _, use := range uses {
			d := Directive{use}
			if len(uses) > 1 && d.Text("seat") == "" {
				c.failRule(d, subject, errors.New("only a seat's role can be declared several times, once for each type of seat"))
			} else if err := c.defineRole(r, d); err != nil {
				c.failRule(d, subject, err)
			}
			r.declared = append(r.declared, d.String())
		}
		if bar.Present() {
			r.declared = append(r.declared, bar.String())
		}
		c.policy.addRole(r)
	}
}

func (c *compiler) defineRole(r *RoleDefinition, d Directive) (err error) {
	p := c.policy
	seat, has, is, where := d.Text("seat"), d.Text("has"), d.Text("is"), d.Text("where")
	r.Operator = d.Flag("operator")
	switch ways := len(slices.DeleteFunc([]string{seat, has, is}, func(s string) bool { return s == "" })); {
	case ways > 1:
		return errors.New("seat, has and is exclude each other")
	case ways == 0 && where == "":
		return errors.New("say who holds it, with seat, has, is or where")
	case ways == 1 && r.Operator:
		return errors.New("an operator's role is held everywhere, so it takes only where")
	case seat != "":
		return c.defineSeatRole(r, seat, where)
	case has != "":
		if r.relation = p.People.Field(has); r.relation == nil || r.relation.Kind != ToOne && !r.relation.Single {
			return fmt.Errorf("%s has no relation %q to at most one row", p.People.Name, has)
		}
		r.Attribute, r.AttributeOf = has, r.relation.Target
	case is != "" && p.Type(is) != p.People && p.IsViewer(p.Type(is)):
		r.Among = p.Type(is)
	case is != "":
		if r.AttributeOf = p.Type(is); r.AttributeOf == nil || r.AttributeOf == p.People {
			return fmt.Errorf("is must name a stored type other than %s", p.People.Name)
		}
		r.Attribute, r.Program = lowerFirst(is), true
	}
	if r.Attribute != "" && p.attribute(r.Attribute) != nil {
		return fmt.Errorf("viewer.%s comes with the role %s already", r.Attribute, p.attribute(r.Attribute).Name)
	}
	r.where, err = rowCondition(either(is != "", p.Type(is), p.People), where)
	return err
}

func (c *compiler) defineSeatRole(r *RoleDefinition, typeName, condition string) error {
	i := slices.IndexFunc(c.policy.Seats, func(s *SeatType) bool { return s.Type.Name == typeName })
	if i < 0 {
		return fmt.Errorf("there is no stored type %q with @seat", typeName)
	}
	seat := c.policy.Seats[i]
	if r.HeldAt != nil && r.HeldAt != seat.At.rowType() {
		return fmt.Errorf("the role is held at %s, and this seat at %s", Plural(r.HeldAt.Name), Plural(seat.At.rowType().Name))
	}
	where, err := rowCondition(seat.Type, condition)
	r.HeldAt, seat.roles = seat.At.rowType(), append(seat.roles, seatRole{r, where})
	return err
}

func (c *compiler) checkSeats() {
	p := c.policy
	for _, seat := range p.Seats {
		d := seat.Type.Directive("seat")
		if !p.IsViewer(seat.Holder.rowType()) {
			c.failRule(d, seat.Type.Name, fmt.Errorf("holder must lead to %s, or to a type that a role names with is", p.People.Name))
		}
		if len(seat.roles) == 0 {
			c.failRule(d, seat.Type.Name, fmt.Errorf("no role of %s names this seat", granteeEnum))
		}
	}
}

func (c *compiler) declareGroup(name string, d Directive) {
	g := group{name: name}
	for _, member := range d.List("of") {
		roles, known := c.policy.resolve(member)
		if !known {
			c.failRule(d, granteeEnum+"."+name, fmt.Errorf("%s is no role, and no group that is declared above", member))
		}
		g.roles = g.roles.with(roles)
	}
	if len(d.List("of")) == 0 {
		c.failRule(d, granteeEnum+"."+name, errors.New("it names no role"))
	}
	c.policy.groups = append(c.policy.groups, g)
}

// checkDefaults refuses a default that names an attribute which the viewer cannot have, or one of another type.
func (c *compiler) checkDefaults(t *Type) {
	for _, f := range t.Fields {
		if name, ofViewer := f.viewerDefault(); ofViewer {
			if r := c.policy.attribute(name); r == nil || r.AttributeOf != f.Target {
				c.failRule(f.Directive("default"), f.String(), fmt.Errorf("the viewer has no attribute %q of the field's type", name))
			}
		}
	}
}
