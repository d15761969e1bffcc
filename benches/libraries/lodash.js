const _ = library;
const people = _.times(20000, (id) => ({ id, name: `person number ${(id * 7919) % 20011}`, age: (id * 31) % 80, tags: [id % 7, id % 11], home: { city: `c${id % 97}` } }));
const results = [
  _.size(_.groupBy(people, 'home.city')),
  _.orderBy(people, ['age', 'name'], ['desc', 'asc'])[0].id,
  _.uniqBy(people, 'age').length,
  _.isEqual(_.cloneDeep(people), people),
  _.sum(_.flatMap(people, 'tags')),
  _(people).filter({ age: 31 }).map('name').map(_.camelCase).value().length,
  _.size(_.merge({}, _.keyBy(people, 'name'))),
  _.intersection(_.range(0, 60000, 2), _.range(0, 60000, 3)).length,
  people.map(_.template('<%= name %> is <%- age %>')).join().length,
];
console.log(results.join());
