"""Baseline: the learning and contagion models as plain Mesa agents."""

import math

import mesa

GUZZLER = ((3, 0), (2, 2))
ACTIONS = range(2)


class Learner(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.weights = self.odds = [5.0, 5.0]
        self.experience = 1.0

    def choose(self):
        self.choice = self.random.choices(ACTIONS, self.odds)[0]

    def play(self):
        self.payoff = GUZZLER[self.choice][self.partner.choice]

    def reinforcement(self):
        self.weights[self.choice] = max(self.weights[self.choice] + 0.1 * self.payoff, 1e-6)

    def roth_erev(self):
        for a in ACTIONS:
            self.weights[a] = 0.9 * self.weights[a] + self.payoff * (
                0.8 if a == self.choice else 0.2
            )

    def ewa(self):
        before, self.experience = self.experience, 0.9 * self.experience + 1
        for a in ACTIONS:
            gain = GUZZLER[a][self.partner.choice] * (1 if a == self.choice else 0.5)
            self.weights[a] = (0.9 * before * self.weights[a] + gain) / self.experience
        top = max(self.weights)
        self.odds = [math.exp(2 * (weight - top)) for weight in self.weights]


class Learning(mesa.Model):
    def __init__(self, rule, n_learners=100):
        super().__init__(rng=1)
        self.rule = rule
        for _ in range(n_learners // 2):
            one, other = Learner(self), Learner(self)
            one.partner, other.partner = other, one

    def step(self):
        for stage in ("choose", "play", self.rule):
            self.agents.do(stage)


class Employee(mesa.Agent):
    def decide(self, risk):
        draw = self.random.random()
        self.adopted = draw >= 0.1 if self.adopted else draw < risk


class Contagion(mesa.Model):
    def __init__(self, n_people=400):
        super().__init__(rng=1)
        for i in range(n_people):
            Employee(self).adopted = i < n_people // 20

    def step(self):
        share = sum(agent.adopted for agent in self.agents) / len(self.agents)
        self.agents.do("decide", 1 - math.exp(-0.15 * share))
