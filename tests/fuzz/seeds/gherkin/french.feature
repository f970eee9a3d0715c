# language: fr
Fonctionnalité: Boîtes
  Scenaro: perdu
    Soit an empty box
  Scénario: Vide
    Étant donné qu'an empty box
    Alors 0 items
