"""Turn any text into LaTeX that prints it, under pdfLaTeX and with no package."""

import re
import unicodedata

_SYMBOLS = """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu
    ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
    ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ∘circ ⊕oplus ⊗otimes ⊙odot ≤leq ≥geq ≠neq ≈approx ≃simeq ≅cong ∼sim
    ≡equiv ≪ll ≫gg ∝propto ∞infty ∂partial ∇nabla √surd ∑sum ∏prod ∫int ∈in ∉notin ⊂subset ⊆subseteq ⊃supset
    ∩cap ∪cup ∅emptyset ∀forall ∃exists ∧wedge ∨vee ⊥perp ⊤top ∥parallel ‖Vert ⟨langle ⟩rangle →to ←gets
    ↔leftrightarrow ⇒Rightarrow ↑uparrow ↓downarrow ℓell †dagger ‡ddagger ★star ⋆star ∆Delta ✓surd
    ⩽leq ⩾geq ≦leq ≧geq ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil
"""
_AS_LATIN = dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True))  # LaTeX has no other form of these
_ESCAPES = (
    {word[0]: rf"$\{word[1:]}$" for word in _SYMBOLS.split()}
    | _AS_LATIN
    | {char: "\\" + char for char in "&%$#_{}"}
    | {char: "{" + char + "}" for char in "[]*"}  # after a line break, they would be its arguments
    | {char: f"${char}$" for char in "<>|"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "−": "$-$",
        "′": "$'$",
    }
)
_SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_KNOWN_TO_LATEX = re.compile(r"[\0-\u017f–—‘’“”„…•‰€™]")


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("--", "-{}-")


def _character(char: str) -> str:
    if char in _ESCAPES or _KNOWN_TO_LATEX.match(char):
        return _ESCAPES.get(char, char)
    name, kind = unicodedata.name(char, ""), unicodedata.category(char)
    if (plain := unicodedata.normalize("NFKC", char)) != char:  # such as ₂, ℝ and 𝜆
        script = _SCRIPTS.get(unicodedata.decomposition(char).split()[0])
        return f"{script}{{{escape(plain)}}}" if script else escape(plain)
    if name.startswith("GREEK") and (bare := unicodedata.normalize("NFD", char)[0]) != char:
        return _character(bare)
    if kind.startswith("L") and not name.startswith("GREEK"):  # of a script for which the user has a font
        return char
    return "" if kind in ("Mn", "Cf") else f"{{[}}{name.lower()}{{]}}"
