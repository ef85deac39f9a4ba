"""The first example of the MixSim paper, with the numbers that R gives."""

from pymixsim import r

r.set_seed(1234)
Q = r.MixSim(BarOmega=0.05, MaxOmega=0.15, K=4, p=5)
A = r.simdataset(n=500, Pi=Q.Pi, Mu=Q.Mu, S=Q.S)

print(Q, r.summary(Q), f"The first of {len(A.X)} points:\n{A.X[:3]}", sep="\n\n")
