const user = { name: "Ada" };
function city(person) {
  return person.address.city;
}
[user].map(city);
