import { createRandom } from "@fair/core";

export type Person = Record<string, string | number | boolean | null>;

const JOBS = ["clerk", "driver", "nurse", "teacher"];
export const GRADES: string[] = ["low", "middle", "high"];

/** Invented people with every kind of column. Some effects are smooth, and some are steps that only trees can fit. */
export function inventPeople(count: number, seed: number): Person[] {
  const random = createRandom(seed);
  const noise = (): number => random.uniform() + random.uniform() + random.uniform() - 1.5;
  const clamp = (value: number, most: number): number => Math.max(0, Math.min(most, Math.round(value)));
  return Array.from({ length: count }, (_, i) => {
    const shift = i % 2;
    const age = 20 + 40 * random.uniform();
    const town = random.below(40);
    const band = Math.floor(age / 7) % 2;
    const years = clamp(age / 8 + 2 * shift + 3 * noise(), 20);
    const job = JOBS[random.uniform() < 0.8 ? 2 * band + (years > 5 ? 1 : 0) : random.below(3) + shift];
    const hours = random.uniform() < 0.4 ? 40 : 30 + 6 * shift + 12 * band + 8 * noise();
    const score = Math.exp(years / 8 + (town % 5) / 3 + 0.3 * shift + 0.4 * noise());
    return {
      id: `person-${seed}-${i}`,
      note: "passes through",
      weight: 0.5 + random.uniform(),
      sex: shift ? "male" : "female",
      region: random.below(2) ? "north" : "south",
      town: `town ${town}`,
      age,
      years,
      job,
      grade: GRADES[clamp(2 * band * shift + years / 10 + noise(), 2)],
      member: noise() + 0.3 * shift + hours / 80 > 0.6,
      hours,
      score,
      trips: 8 * Number(years > 5) + Math.max(0, age - 40) + 9 * Number(i % 9 === 0) + 2 * shift + noise(),
      pay: 20 + score + 3 * shift + (band ? 12 * Math.sign(noise()) : 0) + noise(),
    };
  });
}

/** The same people, with a gap in every ninth row of some columns. */
export function withGaps(people: readonly Person[]): Person[] {
  const gaps = ["age", "years", "job", "hours"];
  return people.map((person, i) => (gaps[i % 9] ? { ...person, [gaps[i % 9]]: null } : person));
}

/** People to find twins for, some of them far outside the training range. */
export function newcomers(): Person[] {
  const extremes: Person[] = [
    { age: 95, years: 30, hours: 90, score: 80, pay: 200 },
    { age: 5, years: 0, hours: 1, score: 0.01, pay: 1 },
  ];
  return inventPeople(24, 2).map((person, i) => ({ ...person, ...extremes[(i >> 1) - 10] }));
}

/** The same people, with columns that lie on grids, sit at each other's values and follow from each other. */
export function withAccounts(people: readonly Person[]): Person[] {
  const random = createRandom(3);
  return people.map((person) => {
    const [shift, age] = [Number(person.sex === "male"), Number(person.age)];
    const bill = Math.round(100 * Math.exp(5 + 0.3 * shift + 0.5 * random.normal())) / 100;
    const income = 100 * Math.round(Math.exp(5 + 0.2 * shift + age / 50 + 0.3 * random.normal()));
    const week = (random.uniform() < 0.5 ? 40 : 20 + random.below(35)) + 3 * shift;
    return {
      ...person,
      ...{ bill, income, week, people: 1 + random.below(3) },
      paid: random.uniform() < 0.2 + 0.2 * shift ? bill : Math.round(100 * bill * random.uniform()) / 100,
      place: ["clerk", "teacher"].includes(String(person.job)) ? "desk" : "afoot",
      fee: `$${(9 * bill).toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`,
      hired: new Date((14_000 + income / 20) * 86_400_000).toJSON().slice(0, 10).split("-").reverse().join("/"),
      band: bill < 150 ? "low" : "high",
      burden: Math.round((1e4 * bill) / income) / 1e4,
      tenure: Math.floor(Math.max(0, age - 4) * random.uniform() ** (2 - shift)),
      size: Number(person.years) > 5 !== age > 40 ? 1 + shift : 3 * random.below(2),
      bonus: week / 10 + 3 * Number(age > 40 !== Number(person.years) > 5) + (1 + age / 20) * 0.2 * random.normal(),
    };
  });
}

/** The same people as a real file has them: with blanks, words and codes, ranges, rare labels and a habit of rounding. */
export function withFlaws(people: readonly Person[]): Person[] {
  const random = createRandom(4);
  return withAccounts(people).map((person, i) => {
    const [shift, draw] = [Number(person.sex === "male"), random.uniform()];
    const decade = 10 * Math.floor(Number(person.hours) / 10);
    const rent = Math.round(3 * Number(person.bill));
    return {
      ...person,
      savings: draw < 0.3 - 0.2 * shift ? null : draw > 0.93 ? "Exempt" : draw > 0.86 ? -9 : person.income,
      span: `${decade}-${decade + 9}`,
      trade: i % 97 < 1 ? `lone trade ${i}` : person.job,
      rent: random.uniform() < 0.7 ? 50 * Math.round(rent / 50) : rent,
      // A few people break the bound that the others keep.
      loan: Math.floor(Number(person.income) * (i % 250 === 6 ? 1.2 : 0.8 * random.uniform() ** (0.3 + 0.3 * shift))),
    };
  });
}
